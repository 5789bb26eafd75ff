"""English abbreviations, Roman numerals and capitals, as they are read aloud."""

import re

from inkreel.prose.spoken import english_numbers
from inkreel.prose.spoken.english_numbers import cardinal, ordinal
from inkreel.prose.spoken.rules import (
    ROMAN,
    Match,
    Rule,
    any_of,
    full_stop,
    lower_capitals,
    number_value,
    rewrite,
    word_after,
    word_before,
)

_COURTESIES = {"mr": "Mister", "mrs": "Missus", "messrs": "Messers", "mme": "Madame"}
_COURTESIES |= {"mlle": "Mademoiselle"}
# These are words or initials too, so they count only before a name.
_TITLES = {
    "Ms": "Miz", "Prof": "Professor", "Rev": "Reverend", "Fr": "Father", "Hon": "Honourable",
    "Capt": "Captain", "Col": "Colonel", "Gen": "General", "Lt": "Lieutenant", "Maj": "Major",
    "Lieut": "Lieutenant", "Sgt": "Sergeant", "Cpl": "Corporal", "Pvt": "Private",
    "Adm": "Admiral", "Gov": "Governor", "Sen": "Senator", "Insp": "Inspector",
    "Det": "Detective", "Supt": "Superintendent", "Mt": "Mount", "Ft": "Fort",
}  # fmt: skip
_BEFORE_NUMBERS = {
    "no": "number", "nos": "numbers", "vol": "volume", "ch": "chapter", "chap": "chapter",
    "p": "page", "pp": "pages", "fig": "figure", "apt": "apartment",
}  # fmt: skip
_ABBREVIATIONS = {
    "etc.": "et cetera", "&c.": "et cetera", "e.g.": "for example", "i.e.": "that is",
    "vs.": "versus", "vs": "versus", "viz.": "namely", "approx.": "approximately",
    "Jr.": "Junior", "Sr.": "Senior", "Esq.": "Esquire", "Co.": "Company", "Ltd.": "Limited",
    "Ltd": "Limited", "Inc.": "Incorporated", "Bros.": "Brothers", "Dept.": "Department",
    "Rd.": "Road", "Rd": "Road", "Ave.": "Avenue", "Blvd.": "Boulevard", "Sq.": "Square",
    "WWI": "World War One", "WWII": "World War Two",
}  # fmt: skip
_DIVISIONS = "chapter|book|part|act|scene|volume|canto|section|episode|phase|stage|world war"
_MONARCHS = (
    "Albert|Alexander|Alfonso|Amenhotep|Anne|Benedict|Boniface|Catherine|Charles|Christian|Clement|"
    "Constantine|Darius|David|Edward|Elizabeth|Ferdinand|Francis|Frederick|George|Gregory|Gustav|"
    "Harold|Henry|Innocent|Isabella|Ivan|James|John|Joseph|Julius|Leo|Leopold|Louis|Mary|Napoleon|"
    "Nicholas|Otto|Paul|Peter|Philip|Pius|Ptolemy|Ramesses|Richard|Robert|Rudolf|Urban|Victor|"
    "Wenceslas|Wilhelm|William"
)
_RANKS = "king|queen|pope|emperor|empress|tsar|czar|kaiser|sultan|pharaoh|prince|duke"
_REIGNING = rf" (?:reigned|ruled|died|was (?:crowned|beheaded|(?i:{_RANKS})))\b"
# Words that are capitalised only because they open the sentence, and so name no street.
_OPENERS = (
    "A|After|And|As|Ask|At|Before|Behind|Beyond|But|By|Call|Dear|Did|Even|For|From|Good|If|In|Is|"
    "Near|Now|Of|Old|On|Only|Outside|Past|Poor|So|Tell|The|Then|To|Was|When|While|With|Yes"
)
# Initialisms that could be pronounced, but are not.
_INITIALISMS = re.compile(
    "ABC|AC|AD|AI|AKA|ATM|BA|CEO|CIA|CID|CPU|DIY|ER|ETA|EU|GI|IBM|ICU|ID|IOU|IQ|IRA|IRS|IV|LA|LAPD|"
    "MI|MIT|NYC|NYPD|OK|PA|RAF|RIP|SOS|SUV|UCLA|UFO|UK|UN|URL|USA|USB|USS|USSR|VIP|YMCA"
)
_PRONOUNCEABLE = re.compile(
    r"(?:MA?C)?(?:[^AEIOU]?|[BCFGKP][LR]|[DTW]R|[CGKPRSTWZ]H|[CPST]HR|S[CKLMNPQTVW]|S[CPT][HLR]"
    r"|[DT]W|[GKP]N|PS|GW|LL|THW)[AEIOUYÀ-Ý].*|H+M+|S+H+|M{2,}|[BG]R{2,}|PS+T|Z{2,}"
)


def spell_out(text: str) -> str:
    return lower_capitals(english_numbers.spell_out(rewrite(text, _RULES)), _is_initialism)


def _is_initialism(found: Match, shouted: bool) -> bool:
    word = found[0].partition("'")[0]
    if word in ("US", "WHO"):
        return not shouted and word_before(found).lower() in ("the", "a")
    if word == "IT":
        return word_after(found) in ("department", "support", "manager", "system", "team")
    if word == "RIP":
        return not shouted
    return bool(_INITIALISMS.fullmatch(word)) or not _PRONOUNCEABLE.fullmatch(word)


def _division(found: Match) -> str:
    label, numeral = found["label"], found["numeral"]
    if numeral in ("L", "C") and label.lower() != "chapter":
        return found[0]
    opens_heading = not found.start() and word_after(found).istitle()
    if numeral == "I" and not opens_heading and not _ends_phrase(found):
        # In "the book I read" and "THE PART I PLAYED" it is the pronoun.
        named = label[0].isupper() and label.lower() in ("chapter", "volume", "act", "world war")
        if not named or word_before(found).lower() in ("the", "a", "this", "that", "last"):
            return found[0]
    return f"{label} {cardinal(number_value(numeral)).title()}"


def _monarch(found: Match) -> str:
    ranked = bool(re.fullmatch(_RANKS, word_before(found).lower()))
    if not ranked and not re.fullmatch(_MONARCHS, found["name"].title()):
        return found[0]
    if found["numeral"] in ("L", "C"):
        return found[0]
    if found["numeral"] == "I" and not _ends_phrase(found):
        # "I told Mary I was ill", but "Mary I was queen" and "under Queen Mary I he rose".
        told = re.search(r"\b(?:told|tell|promised|assured)\b", found.string[: found.start()][-20:])
        reigns = re.match(_REIGNING, found.string[found.end() :])
        if told or not (ranked or reigns):
            return found[0]
    return f"{found['name']} the {ordinal(number_value(found['numeral'])).title()}"


def _ends_phrase(found: Match) -> bool:
    """Say whether what follows an "I" could hardly follow the pronoun."""
    return bool(re.match(r"$|[.,:;?)]|'s\b| [—–]| (?:of|is|has|in)\b", found.string[found.end() :]))


def _saint_or_street(found: Match) -> str:
    before_name, after_name = {"st": ("Saint", "Street"), "dr": ("Doctor", "Drive")}[
        found[1].lower()
    ]
    before, after = word_before(found), word_after(found)
    follows_name = re.fullmatch(rf"(?!(?:{_OPENERS})$)[A-Z]\w+|\d+(?:st|nd|rd|th)", before)
    precedes_name = after[:1].isupper() and not re.fullmatch(f"{_OPENERS}|I|He|She|It|We", after)
    if precedes_name or (before_name == "Doctor" and not follows_name):
        return before_name + ("" if precedes_name else full_stop(found))
    return after_name + full_stop(found)


def _initials(found: Match) -> str:
    letters = re.findall("[A-Z]", found[0])
    before_name = word_after(found)[:1].isupper() and not re.fullmatch(
        f"{_OPENERS}|I|He|She|It|We|They|You", word_after(found)
    )
    if len(letters) == 1 and (not before_name or letters == ["I"]):
        return found[0]
    return "-".join(letters) + ("" if before_name else full_stop(found))


_RULES: list[Rule] = [
    (
        rf"(?i)\b({any_of(_COURTESIES)})\b\.?",
        lambda m: _COURTESIES[m[1].lower()] + ("" if word_after(m) else full_stop(m)),
    ),
    (rf"\b({any_of(_TITLES)})\b\.?(?= [A-Z])", lambda m: _TITLES[m[1]]),
    (r"(?<![\w'])(St|ST|Dr|DR)\b\.?", _saint_or_street),
    (
        rf"(?<![\w.])(?<!\d )((?i:{any_of(_BEFORE_NUMBERS)}))\. ?(?=\d|(?!I\b){ROMAN})",
        lambda m: f"{_BEFORE_NUMBERS[m[1].lower()]} ",
    ),
    (r"(?<!\w)[#№] ?(?=\d)", "number "),
    (
        rf"(?<!\w)({any_of(_ABBREVIATIONS)})(?!\w)",
        lambda m: _ABBREVIATIONS[m[1]] + full_stop(m),
    ),
    (r" ?& ?", " and "),
    (rf"\b(?P<label>(?i:{_DIVISIONS})) (?P<numeral>{ROMAN}|(?!i\b)(?i:{ROMAN}))(?!')", _division),
    (
        rf"^(?![LC]\b)({ROMAN})(?=[.:)](?! ?[A-Z]\.)|(?<!^I)(?:$| [—–-] ))",
        lambda m: cardinal(number_value(m[1])).capitalize(),
    ),
    (rf"\b(?!(?i:{_RANKS})\b)(?P<name>[A-Z][^\W\d]+) (?P<numeral>{ROMAN})", _monarch),
    (
        rf"(?<![\w-])(?<!\ban )(?<!\bthe )(?!XXX?\b)(?=[IVX]{{2,}}\b)({ROMAN})",
        lambda m: cardinal(number_value(m[1])),
    ),
    (r"(?<![\w.'])(?<!\d )[A-Z]\.(?: ?[A-Z]\.)*(?!\w)", _initials),
]
