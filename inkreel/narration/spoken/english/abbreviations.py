"""Titles, ranks and other abbreviations, as the words that they stand for."""

import re

from inkreel.narration.spoken.english.context import counts_things, follows, is_name, is_near
from inkreel.narration.spoken.english.dates import SHORT_DAYS, SHORT_MONTHS
from inkreel.narration.spoken.rules import (
    ROMAN,
    Match,
    Rule,
    any_of,
    full_stop,
    text_after,
    word_after,
    word_before,
)

# These are nothing else, so they count anywhere, and with or without a stop.
_TITLES = {
    "Mr": "Mister", "Mrs": "Missus", "Messrs": "Messers", "Mme": "Madame", "Mlle": "Mademoiselle",
    "Msgr": "Monsignor", "Revd": "Reverend", "Capt": "Captain", "Cpt": "Captain",
    "Lt": "Lieutenant", "Lieut": "Lieutenant", "Sgt": "Sergeant", "SSgt": "Staff Sergeant",
    "MSgt": "Master Sergeant", "GySgt": "Gunnery Sergeant", "Cpl": "Corporal",
    "LCpl": "Lance Corporal", "Pvt": "Private", "Pte": "Private", "Pfc": "Private First Class",
    "Cmdr": "Commander", "Cdr": "Commander", "Comdr": "Commander", "Cdre": "Commodore",
    "LCdr": "Lieutenant Commander", "LtCol": "Lieutenant Colonel", "Insp": "Inspector",
    "Supt": "Superintendent", "Asst": "Assistant", "Atty": "Attorney",
}  # fmt: skip
# These are words or initials too, so they count only before a name.
_TITLES_BEFORE_NAMES = {
    "Ms": "Miz", "Mx": "Mix", "Prof": "Professor", "Rev": "Reverend", "Fr": "Father",
    "Hon": "Honourable", "Rt": "Right", "Col": "Colonel", "Gen": "General", "Maj": "Major",
    "Adm": "Admiral", "Gov": "Governor", "Sen": "Senator", "Det": "Detective", "Mt": "Mount",
    "Ft": "Fort", "Spc": "Specialist", "Sqn": "Squadron", "Ldr": "Leader", "Flt": "Flight",
    "Drs": "Doctors", "Sra": "Senyora", "Srta": "Senyorita",
}  # fmt: skip
# And these need their stop as well.
_TITLES_WITH_STOPS = {
    "Pres": "President", "Rep": "Representative", "Amb": "Ambassador", "Sec": "Secretary",
    "Brig": "Brigadier", "Ens": "Ensign", "Dep": "Deputy", "Dir": "Director", "Ofc": "Officer",
    "Assoc": "Associate", "Br": "Brother", "Bp": "Bishop", "Ven": "Venerable", "Ste": "Saint",
    "Cmd": "Commander", "Agt": "Agent", "Tpr": "Trooper", "Pt": "Point", "Wm": "William",
    "Geo": "George", "Thos": "Thomas", "Chas": "Charles",
}  # fmt: skip
# What each means before a name, and after one.
_TWO_MEANINGS = {"st": ("Saint", "Street"), "dr": ("Doctor", "Drive"), "sr": ("Sister", "Senior")}
_BEFORE_NUMBERS = {
    "no": "number", "nos": "numbers", "vol": "volume", "vols": "volumes", "ch": "chapter",
    "chap": "chapter", "p": "page", "pg": "page", "pp": "pages", "fig": "figure", "pt": "part",
    "ep": "episode", "bk": "book", "para": "paragraph", "sec": "section", "art": "article",
    "apt": "apartment", "rm": "room", "ste": "suite", "bldg": "building", "flt": "flight",
    "hwy": "highway", "rte": "route", "rt": "route", "ext": "extension", "tel": "telephone",
    "lv": "level", "lvl": "level", "mk": "mark", "ver": "version", "op": "opus", "c": "circa",
    "ca": "circa", "est": "established", "qty": "quantity",
}  # fmt: skip
# With a small letter, these more often end a sentence: "He said no. 5 men left."
_ALSO_WORDS = ("no", "art", "fig", "chap", "sec", "op")
_NEED_NO_STOP = "lv|lvl|mk|hwy|rte|apt|vol|ch|ep|pg|rm"
# These lead into the next word, so their stop never ends a sentence.
_LEADING = {
    "e.g.": "for example", "i.e.": "that is", "vs.": "versus", "vs": "versus", "viz.": "namely",
    "cf.": "compare", "approx.": "approximately", "incl.": "including", "esp.": "especially",
    "a.k.a.": "also known as", "w/": "with", "w/o": "without", "c/o": "care of", "b/c": "because",
    "attn.": "attention",
}  # fmt: skip
_OTHERS = {
    "etc.": "et cetera", "etc": "et cetera", "&c.": "et cetera", "et al.": "and others",
    "Jr.": "Junior", "Jr": "Junior", "Jnr": "Junior", "Snr": "Senior", "Esq.": "Esquire",
    "Co.": "Company", "Ltd.": "Limited", "Ltd": "Limited", "Inc.": "Incorporated",
    "Corp.": "Corporation", "Bros.": "Brothers", "Dept.": "Department", "dept.": "department",
    "Univ.": "University", "Assn.": "Association", "govt.": "government", "Govt.": "Government",
    "Regt.": "Regiment", "Bn.": "Battalion", "Div.": "Division",
    "misc.": "miscellaneous", "Misc.": "Miscellaneous", "appt.": "appointment",
    "avg.": "average", "Avg.": "Average", "Rd.": "Road", "Rd": "Road", "Ave.": "Avenue",
    "Blvd.": "Boulevard", "Blvd": "Boulevard", "Sq.": "Square", "Ln.": "Lane", "Pl.": "Place",
    "Ct.": "Court", "Hwy.": "Highway", "Pkwy.": "Parkway", "Mtn.": "Mountain", "Ph.D.": "P-H-D",
    "N/A": "not applicable", "n/a": "not applicable", "WWI": "World War One",
    "WW1": "World War One", "WWII": "World War Two", "WW2": "World War Two",
    "WWIII": "World War Three", "WW3": "World War Three",
}  # fmt: skip

_ALL_TITLES = _TITLES | _TITLES_BEFORE_NAMES | _TITLES_WITH_STOPS
_TITLE_WORDS = {short.lower(): words for short, words in _ALL_TITLES.items()}
# Not a unit, as in "30 sec."
_LAST_WORD = re.compile(r"(?<![\w.'’])(?<!\d )([A-Za-z.]+)\.$")
_STREET_NUMBER = re.compile(r"\d+(?:st|nd|rd|th)")
# After these "St." is a street, even before a capital; but not in "called on Lord St. Simon".
_BEFORE_STREETS = (
    r"(?:onto|along|crossed|\d{1,3}[a-z]?) (?!Mount|Port|Fort|Lake|Rue)\w+|\d+(?:st|nd|rd|th)|"
    "Main|High|Wall|Baker|Fleet|Bond|Broad|Market|Church|Elm|Oak|Maple|Downing"
)
# "Sr." before one of these is Señor, and no nun.
_SPANISH_SURNAME = re.compile(
    r"\w+(?:[aeiuíá]z|os?|[áíó]n|ales|eira|[eo]ra|oza|ega)|Garc[ií]a|Silva|Costa|Torres|Vargas"
)
# The two halves of one amount: "4s. 6d.", "5 ft. 4".
_SPLIT_AMOUNT = re.compile(r"\d(?:s\. \d+½?d| ?ft\. \d+(?:in)?)$")
_NUMBER = re.compile(r"\d+")
_NUMERAL = re.compile(rf"\d|(?!I\b){ROMAN}")


def leads_into(before: str, following: str) -> bool:
    """Say whether text ends in an abbreviation that belongs to the next word: "Lt." and "Ames"."""
    if _SPLIT_AMOUNT.search(f"{before} {following}"):
        return True
    written = _LAST_WORD.search(before)
    if not written:
        return False
    word, short = written[1], written[1].lower()
    if f"{short}." in _LEADING:
        return True
    if short in _BEFORE_NUMBERS and _NUMERAL.match(following):
        return word not in _ALSO_WORDS and word != "C"
    if word in SHORT_MONTHS or word in SHORT_DAYS:
        return following.isdecimal() or following in SHORT_MONTHS
    is_title = short in _TITLE_WORDS or short in _TWO_MEANINGS
    return is_title and word[0].isupper() and is_name(following)


def _title(found: Match) -> str:
    if found[0] == "LT" and not is_name(word_after(found)):
        return found[0]  # soldiers say the letters
    stop = "" if is_name(word_after(found)) else full_stop(found)
    return _TITLE_WORDS[found[1].lower()] + stop


def _title_before_name(found: Match) -> str:
    after = word_after(found)
    is_initial = bool(re.match(r" [A-Z]\.", text_after(found)))
    has_stop = found[0].endswith(".")
    before_name = is_initial or (is_name(after) and (has_stop or len(after) > 1))  # not "Gen Z"
    # In "the Prof. said" the stop cannot be a sentence's.
    if before_name or (has_stop and after.islower()):
        return _TITLE_WORDS[found[1].lower()]
    return found[0]


def _title_or_suffix(found: Match) -> str:
    title, suffix = _TWO_MEANINGS[found[1].lower()]
    before, after = word_before(found), word_after(found)
    after_name = is_name(before) or _STREET_NUMBER.fullmatch(before)
    is_street = suffix == "Street" and follows(found, _BEFORE_STREETS)
    if after_name and (is_street or suffix == "Senior"):
        return suffix + full_stop(found)
    if is_name(after):
        return "Senyor" if title == "Sister" and _SPANISH_SURNAME.fullmatch(after) else title
    return (title if title == "Doctor" and not after_name else suffix) + full_stop(found)


def _before_number(found: Match) -> str:
    if found[1] == "C" or (
        found[1] in _ALSO_WORDS and found[0].endswith(" ") and _closes_phrase(found)
    ):
        return found[0]
    return f"{_BEFORE_NUMBERS[found[1].lower()]} "


def _closes_phrase(found: Match) -> bool:
    """Say whether a word such as "no" closes a phrase, rather than label the number after it."""
    if found[1] != "no":
        return follows(found, "a|the|of|old")
    number = _NUMBER.match(found.string, found.end())
    return follows(found, "said|say|or") or bool(number and counts_things(number))


def _monsieur(found: Match) -> str:
    """Among French titles, "M." is no initial."""
    is_french = is_near(found, "Madame|Mademoiselle|Monsieur") and not is_name(word_before(found))
    return "Monsieur" if is_french and is_name(word_after(found)) else found[0]


def _address(found: Match) -> str:
    return found[0].replace(".", " dot ").replace("@", " at ").replace("www", "W-W-W")


RULES: list[Rule] = [
    # jo@example.com, www.example.org
    (r"https?://", ""),
    (r"(?<![\w.@-])[\w.@-]{1,80}\.(?:com|org|net|gov|edu|io|co\.uk)\b", _address),
    (rf"(?ai)\b({any_of(_TITLES)})(?![^\s.,;:!?'\"”)-])\.?", _title),
    (rf"\b({any_of(_TITLES_BEFORE_NAMES)})\b\.?", _title_before_name),
    (
        rf"\b(?=[A-Z])((?ai:{any_of(_TITLES_BEFORE_NAMES | _TITLES_WITH_STOPS)}))\.",
        _title_before_name,
    ),
    (r"(?<![\w'])(St|ST(?=\.)|Dr|DR|Sr)\b\.?", _title_or_suffix),
    (r"(?<![\w.])(?<!\. )M\.", _monsieur),
    # No. 5, Vol. II, Lv4
    (
        rf"(?<![\w.'])(?<!\d )((?ai:{any_of(_BEFORE_NUMBERS)}))\. ?(?={_NUMERAL.pattern})",
        _before_number,
    ),
    (rf"\b((?ai:{_NEED_NO_STOP}))(?: ?(?=\d)| (?=(?!I\b){ROMAN}))", _before_number),
    (r"\b(?ai:lvl?)\.? ?(?=(?i:max)\b|\?)", "level "),
    (r"\b(?ai:lvl|lv(?=[.:]))\b(?:\.(?= [a-z]))?", "level"),
    # ch. iv
    (r"\b(vol|ch|chap|bk)\. (?=[ivx]{2,6}\b)", _before_number),
    (rf"(?<![\w/])(?![A-Z]/)((?ai:{any_of(_LEADING)}))(?!\w)", lambda m: _LEADING[m[1].lower()]),
    # Mon-Fri
    (
        rf"\b({any_of(SHORT_DAYS)})\.?[-–]({any_of(SHORT_DAYS)})\b",
        lambda m: f"{SHORT_DAYS[m[1]]} to {SHORT_DAYS[m[2]]}",
    ),
    # Roe v. Wade
    (r"(?<=[a-z] )v\.?(?= [A-Z])", "versus"),
    (rf"(?<!\w)({any_of(_OTHERS)})(?!\w)", lambda m: _OTHERS[m[1]] + full_stop(m)),
]
