"""Roman numerals, told from the pronoun "I" and from initialisms such as IV and XL."""

import re

from inkreel.narration.spoken.english.context import (
    DETERMINERS,
    follows,
    is_name,
    is_near,
    precedes,
)
from inkreel.narration.spoken.english.numbers import cardinal, ordinal, read_in_pairs
from inkreel.narration.spoken.rules import (
    ROMAN,
    Match,
    Rule,
    number_value,
    text_after,
    text_before,
    word_after,
    word_before,
)

DIVISIONS = "chapter|book|part|act|scene|volume|canto|section|episode|phase|stage|arc|world war"
# After these, a single letter other than I or V is a letter: "Type X".
_CATEGORIES = "mark|type|class|tier|rank|level|grade|article|title|table|figure|psalm|super bowl"
_GIVEN_NAMES = re.compile(
    "Albert|Alexander|Alfonso|Amenhotep|Anne|Benedict|Boniface|Catherine|Charles|Christian|Clement|"
    "Cleopatra|Constantine|Darius|David|Edward|Elizabeth|Ferdinand|Francis|Frederick|George|"
    "Gregory|Gustav|Harold|Henry|Innocent|Isabella|Ivan|James|John|Joseph|Julius|Leo|Leopold|Louis|"
    "Mary|Mehmed|Michael|Napoleon|Nicholas|Otto|Paul|Peter|Philip|Pius|Ptolemy|Ramesses|Ramses|"
    "Richard|Robert|Rudolf|Thomas|Thutmose|Urban|Victor|Wenceslas|Wilhelm|William"
)
_RANKS = (
    "king|queen|pope|emperor|empress|tsar|czar|kaiser|sultan|pharaoh|prince|princess|duke|duchess|"
    "archduke|count|baron|earl|lord|lady|shah|caliph|mister"
)
_REIGNS = rf"reigned|ruled|died|abdicated|was (?:crowned|beheaded|{_RANKS})"
_ACTS = r"\w{2,}ed|said|sat|stood|spoke|took|gave|rode|built|led|sent|wrote|knew|fought|had|was an?"
# Craft, films and worlds are numbered, not regnal: "Voyager Two".
_THINGS = (
    r"Apollo|Gemini|Voyager|Viking|Saturn|Titan|Rocky|Vatican|Fantasy|planets?|orbit\w*|moons?|"
    r"colony|ships?|probes?|launch\w*|dock\w*|sail\w*|films?|movies?|sequels?|games?"
)
_KINSHIP = (
    "(?:reign|son|daughter|heir|wife|widow|court|death|tomb|portrait) of|under|"
    "(?:knelt|kneel|bowed|bow|loyal|fealty) (?:to|before)"
)
_MEDICAL = (
    "bags?|drips?|lines?|fluids?|poles?|stands?|tubes?|tubing|needles?|ports?|pumps?|drugs?|push|"
    "antibiotics|saline|morphine|access|catheters?"
)
_BEFORE_DRIPS = ("Check", "Start", "Give", "Get", "Push", "Hang", "Remove", "New", "One", "Two")
# Valid numerals that are more often sizes, initialisms or kisses.
_INITIALISMS = ("XL", "CV", "CC", "CCC", "CI", "CL", "CLI", "LI", "LV", "LIV", "LX", "XX", "XXX")
_YEAR = r"M(?=[MDCLXVI]{3})M?(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})\b"
_AFTER_NUMERAL_ONE = re.compile(r"$|[.,:;?)\]]|'s\b| [—–]| (?:of|is|has|in)\b")


def _ends_phrase(found: Match) -> bool:
    """Say whether what follows an "I" could hardly follow the pronoun."""
    return bool(_AFTER_NUMERAL_ONE.match(text_after(found)))


def _division(found: Match) -> str:
    label, numeral = found["label"], found["numeral"]
    if numeral in ("L", "C") and label.lower() != "chapter":
        return found[0]
    opens_heading = not found.start() and word_after(found).istitle()
    if numeral == "I" and not opens_heading and not _ends_phrase(found):
        # In "the book I read" and "THE PART I PLAYED" it is the pronoun.
        named = label[0].isupper() and label.lower() in ("chapter", "volume", "act", "world war")
        if not named or follows(found, "the|a|this|that|last"):
            return found[0]
    return f"{label} {cardinal(number_value(numeral)).title()}"


def _category(found: Match) -> str:
    is_pronoun = found["numeral"] == "I" and not (found["label"].istitle() and _ends_phrase(found))
    return found[0] if is_pronoun or found["numeral"] == "X" else _division(found)


def _is_person(found: Match) -> bool:
    name = found["name"]
    if _GIVEN_NAMES.fullmatch(name.title()) or _GIVEN_NAMES.fullmatch(word_before(found)):
        return True
    if follows(found, rf"(?:{_RANKS})(?: (?-i:[A-Z])\w+){{0,2}}"):
        return True
    # "Malcolm X said" and "Planet X's moon" have letters.
    if len(found["numeral"]) == 1:
        return precedes(found, "reigned|ruled|abdicated|was crowned")
    if follows(found, DETERMINERS) or re.fullmatch(_THINGS, name) or is_near(found, _THINGS):
        return False
    return (
        precedes(found, rf"'s|{_REIGNS}|{_ACTS}|of (?-i:[A-Z])\w+")
        or follows(found, _KINSHIP)
        or is_near(found, f"{_RANKS}|throne|crown|dynasty")
    )


def _is_pronoun(found: Match) -> bool:
    """Tell "I told Mary I was ill" from "Mary I was queen" and "under Queen Mary I he rose"."""
    if found["numeral"] != "I" or _ends_phrase(found):
        return False
    if re.search(r"\b(?:told|tell|promised|assured)\b", text_before(found)[-20:]):
        return True
    in_list = precedes(found, r"(?:and|or|to) (?-i:[A-Z]\w+ [IVX]+)")
    return not (follows(found, f"{_RANKS}|reign of") or precedes(found, _REIGNS) or in_list)


def _is_letter(found: Match) -> bool:
    """Say whether it is an initial, as in "John V. Smith", or an initialism."""
    numeral = found["numeral"]
    if numeral == "IV":
        return precedes(found, _MEDICAL) or found["name"] in _BEFORE_DRIPS
    if numeral in ("V", "X") and (surname := re.match(r"(?:\. |-)(\w+)", text_after(found))):
        is_initial = is_name(surname[1]) and not follows(found, _RANKS)
        return is_initial or surname[0].startswith("-")
    return numeral in ("L", "C") or numeral in _INITIALISMS


def _after_name(found: Match) -> str:
    name, numeral = found["name"], found["numeral"]
    if not is_name(name) or _is_letter(found) or _is_pronoun(found):
        return found[0]
    if _is_person(found):
        return f"{name} the {ordinal(number_value(numeral)).title()}"
    return found[0] if len(numeral) == 1 else f"{name} {cardinal(number_value(numeral)).title()}"


def _alone(found: Match) -> str:
    if found[0] in _INITIALISMS:
        return found[0]
    # Only a list of numerals makes one of IV.
    if found[0] == "IV" and not follows(found, "(?:three|third|III)(?:,|,? and|,? or| to)"):
        return found[0]
    value = number_value(found[0])
    is_ordinal = follows(found, "the") or precedes(found, "century|dynasty|legion")
    return ordinal(value).title() if is_ordinal else cardinal(value)


RULES: list[Rule] = [
    # Chapter IV, act ii, Mark V
    (rf"\b(?P<label>(?i:{DIVISIONS})) (?P<numeral>{ROMAN}|(?!i\b)(?ai:{ROMAN}))(?!')", _division),
    (rf"\b(?P<label>(?i:{_CATEGORIES})) (?P<numeral>{ROMAN})(?!')", _category),
    # A heading: "IV. The Fog"
    (
        rf"^(?![LC]\b)({ROMAN})(?=[.:)](?! ?[A-Z]\.)|(?<!^I)(?:$| [—–-] ))",
        lambda m: cardinal(number_value(m[1])).capitalize(),
    ),
    # Older books write "George III. was".
    (r"(?<=[a-z] )([IVX]{2,6})\.(?='s|[,;]| [a-z])", r"\1"),
    # Henry VIII, Rocky II
    (rf"\b(?!(?i:{_RANKS})\b)(?P<name>[A-ZÀ-Þ][^\W\d]+) (?P<numeral>{ROMAN})", _after_name),
    # The XIV Legion, the XIXth century, MCMXIV
    (rf"(?<![\w-])(?=[CLXVI]{{2}}){ROMAN}", _alone),
    (r"\b(X{0,3})(IX|IV|V?I{0,3})(?<=[XVI])th\b", lambda m: ordinal(number_value(m[1] + m[2]))),
    (rf"\b(?!MMM){_YEAR}", lambda m: read_in_pairs(str(number_value(m[0])))),
]
