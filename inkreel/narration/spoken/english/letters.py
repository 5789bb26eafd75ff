"""Letters that are said by name: initials, initialisms, grades and models. Also stutters."""

import re

from inkreel.narration.spoken.english.context import (
    DETERMINERS,
    follows,
    is_name,
    is_near,
    precedes,
)
from inkreel.narration.spoken.english.measures import COMPASS
from inkreel.narration.spoken.english.numbers import plural, read_digits, read_in_pairs
from inkreel.narration.spoken.rules import (
    Match,
    Rule,
    full_stop,
    opens_sentence,
    stuttered,
    text_after,
    text_before,
    word_after,
    word_before,
)

# Initialisms that could be pronounced, but are not.
_INITIALISMS = re.compile(
    "ABC|AC|ACP|AD|AI|AK|AKA|AOE|AP|APB|APC|API|AR|ATF|ATM|ATV|BA|CEO|CET|CIA|CID|CO|CPU|DA|DEA|DIY|"
    "DOA|DOB|DOJ|DUI|ECG|EDT|EEG|EKG|EMP|EMS|EMT|ER|ESP|EST|ETA|EU|EVA|FAA|GI|HIV|IBM|ICBM|ICU|ID|"
    "IED|IOU|IP|IQ|IRA|IRS|IV|KIA|LA|LAPD|MI|MIA|MIT|NYC|NYPD|OK|PA|PI|POV|POW|RAF|RIP|SAS|SOS|SUV|"
    "UAV|UCLA|UFO|UI|UK|UN|URL|USA|USAF|USB|USMC|USS|USSR|UTC|UV|VIP|XO|YMCA"
)
# Among other capitals, these are words or names.
_ALSO_WORDS = ("RIP", "POW", "MIA", "EVA", "DA")
_PRONOUNCEABLE = re.compile(
    r"(?:MA?C)?(?:[^AEIOU]?|[BCFGKP][LR]|[DTW]R|[CGKPRSTWZ]H|[CPST]HR|S[CKLMNPQTVW]|S[CPT][HLR]"
    r"|[DT]W|[GKP]N|PS|GW|LL|THW)[AEIOUYÀ-Ý].*|H+M+|S+H+|M{2,}|[BG]R{2,}|PS+T|Z{2,}"
)
_BLOOD = "blood|type|donors?|transfusion|units?|plasma"
_GRADES = r"an?|got|grade|rank|tier|class|rating|type|to|from|was|is|and|or|\w+:"
# These only look like stutters.
_COMPOUNDS = re.compile(
    r"(?i)a-\w+in[g']|d-day|e-editions?|b-b(?:oy|all)s?|c-c(?:lamp|lass)|r-rated|s-shaped?|t-tests?"
)
_BREAK = r"(?:--?|[—–…]) ?"


def is_initialism(found: Match, shouted: bool) -> bool:
    """Say whether a word in capitals is spelt. `shouted` is whether its neighbours are capitals."""
    word = found[0].partition("'")[0]
    if word in ("US", "WHO"):
        return not shouted and word_before(found).lower() in ("the", "a")
    if word == "IT":
        return word_after(found) in ("department", "support", "manager", "system", "team", "guy")
    if word in _ALSO_WORDS:
        return not shouted
    return bool(_INITIALISMS.fullmatch(word)) or not _PRONOUNCEABLE.fullmatch(word)


def _initials(found: Match) -> str:
    letters = re.findall("[A-Z]", found[0])
    before_name = is_name(word_after(found))
    if len(letters) == 1 and (not before_name or letters == ["I"]):
        return found[0]
    return "-".join(letters) + ("" if before_name else full_stop(found))


def _is_broken_off(found: Match) -> bool:
    """Tell the hyphen of "B- but" from a minus."""
    if follows(found, _GRADES) or precedes(found, "rank|tier|grade") or is_near(found, _BLOOD):
        return False
    return opens_sentence(found) or bool(word_after(found))


def _grade(found: Match) -> str:
    letters, is_plus = found["letters"], found["sign"] == "+"
    if found["sign"] == "-" and _is_broken_off(found):
        return found[0]
    if letters in ("O", "AB") or (letters in ("A", "B") and is_near(found, _BLOOD)):
        sign = "positive" if is_plus else "negative"
    else:
        sign = "plus" if is_plus else "minus"
    return "-".join([*letters, sign])


def _model(found: Match) -> str:
    letters, digits = found["letters"], found["digits"]
    # These would be taken for a word, and lowered.
    if len(letters) == 2 and _PRONOUNCEABLE.fullmatch(letters):
        letters = "-".join(letters)
    number = read_in_pairs(digits) if len(digits) <= 4 else read_digits(digits)
    # The hyphen keeps an A from being the article.
    words = f"{letters}{'-' if letters == 'A' else ' '}{plural(number) if found['s'] else number}"
    before = " " if text_before(found)[-1:].isdecimal() else ""
    after = " " if text_after(found)[:1].isalpha() else ""
    return before + words + after


def _stutter(found: Match) -> str:
    letters, word = found["letters"], found["word"]
    is_hyphenated = bool(re.fullmatch(r"(?:\w+-)+", found["tries"]))
    if _COMPOUNDS.fullmatch(found[0]):
        return found[0]
    if letters == "I" and word.partition("'")[0] == "I":
        return found[0].replace("-", ", ") if is_hyphenated else found[0]
    if len(word) == len(letters):
        return found[0]  # letters being spelt, as in S-S-S
    # "Plan B—but" and "the T-top", though not "with M-Mary".
    may_be_letter = not is_hyphenated or (word.islower() and follows(found, DETERMINERS))
    if may_be_letter and letters[0].isupper() and not opens_sentence(found):
        return found[0]
    if letters.lower() in ("a", "i", "o") and not is_hyphenated:
        return found[0]  # these are words
    return stuttered(found, word)


STUTTER_RULES: list[Rule] = [
    # w-what, Th-th-that, P—please
    (
        rf"(?i)(?<![\w-])(?<!\w')(?P<tries>(?P<letters>[a-z]|[b-df-hj-np-tv-xz]{{2,3}}){_BREAK}"
        rf"(?:(?=(?P=letters))[a-z][b-df-hj-np-tv-xz]?{_BREAK}){{0,8}})"
        r"(?P<word>(?P=letters)[a-z']*)",
        _stutter,
    )
]
RULES: list[Rule] = [
    (r"\bC\+\+", "C plus plus"),
    (r"\b([A-G])[#♯](?!\w)", r"\1-sharp"),
    (r"\b([A-G])♭", r"\1-flat"),
    # A+, B-, O-; but not "A- and B-list"
    (
        r"(?<![\w'-])(?P<letters>[A-FO]|AB|S{1,3})(?P<sign>[+−-])"
        r"(?![\w+-]| (?:and|or) [A-Z]-\w)",
        _grade,
    ),
    (r"\bAB(?=[ -](?:positive|negative|blood))", "A-B"),
    # Two miles NE, but not Omaha, NE
    (r"(?<=[a-z\d] )([NS])([EW])\b", lambda m: f"{COMPASS[m[1]]}-{COMPASS[m[2]]}"),
    # AT&T, R&D
    (r"\b([A-Z]{1,2})&([A-Z])\b", lambda m: "-".join([*m[1], "and", m[2]])),
    (r"\b(?:AoE|DoT|PvE)\b", lambda m: "-".join(m[0].upper())),
    # AK-47, M16s, R2D2
    (
        r"(?<![^\W\d])(?!X\d\d?\b)(?P<letters>[A-Z]{1,3})-?(?P<digits>\d{1,12})(?![\d%]|[.,]\d)"
        r"(?P<s>s\b)?",
        _model,
    ),
    # J. R. Dale, the U.S.A.
    (r"(?<![\w.'-])(?<!\d )[A-Z]\.(?: ?[A-Z]\.){0,9}(?!\w)", _initials),
]
