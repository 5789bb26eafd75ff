"""Cardinals and ordinals that no more specific rule has read."""

import re

from inkreel.narration.spoken.czech import agreement, nouns
from inkreel.narration.spoken.czech.grammar import Case, Gender, Inflection, vocalised
from inkreel.narration.spoken.czech.letters import LETTER_NAMES
from inkreel.narration.spoken.czech.numbers import (
    cardinal,
    decimal,
    is_code,
    ordinal,
    read_digits,
    read_dotted,
    year,
)
from inkreel.narration.spoken.czech.units import CURRENCIES, amount
from inkreel.narration.spoken.rules import (
    ROMAN,
    Match,
    Rule,
    any_of,
    number_value,
    text_after,
    text_before,
    word_after,
    word_before,
)

_FRACTION_SIGNS = {
    "½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "⅕": "1/5", "⅛": "1/8",
}  # fmt: skip
# After these a number is a label, and counts nothing: "v roce 1620 vojáci", "číslo 2 ženy".
_BEFORE_YEARS = ("rok", "roku", "roce", "letech", "léta")
_LABELS = re.compile(r"čísl[aoeu]|číslem|level|úrov(?:eň|ni|ně)|lomeno")
# After these a number without a noun is an hour: "po páté", "ve dvě".
_BEFORE_HOURS = ("po", "před", "kolem", "okolo", "o")
_HEADING_NOUNS = re.compile(r"kapitola|část|díl|kniha|dějství|jednání|scéna|den|epizoda|svazek")


def _ordinal(found: Match) -> str:
    word, before = word_after(found), agreement.preposition(found)
    if word[:1].isupper():
        # A capital begins a new sentence, unless this is a heading or the line is in capitals.
        is_heading = found.start() == 0 and _HEADING_NOUNS.fullmatch(word.lower())
        if not is_heading and not (word.isupper() and nouns.is_known_noun(word.lower())):
            return found[0]
    # Without a word to go with, a single letter is an initial.
    form = agreement.agreeing_form(found)
    if form is None and found[1].isalpha() and len(found[1]) == 1:
        return found[0]
    if form is None:
        gender = Gender.FEMININE if before in _BEFORE_HOURS else Gender.MASCULINE
        case = agreement.governed_case(found) if before else Case.NOMINATIVE
        form = Inflection(gender, Case.LOCATIVE if before == "o" else case)
    return ordinal(number_value(found[1]), form)


def _school_class(found: Match) -> str:
    form = Inflection(Gender.FEMININE, agreement.governed_case(found))
    return f"{ordinal(int(found[1]), form)} {LETTER_NAMES[found[2]]}"


def _decimal(found: Match) -> str:
    forms = agreement.following_forms(found)
    counted = [form for form in forms if form.case is Case.GENITIVE] or forms
    if found[2] != "5" or not counted:
        return decimal(found[1], found[2])
    return amount(found[0], counted[0].gender, agreement.governed_case(found))[0]


def _times(found: Match) -> str:
    return "jednou" if found[1] == "1" else f"{read_digits(found[1])}krát"


def _cardinal(found: Match) -> str:
    """Read any digits, and part them from the letters that they touch, as in D1 and 3B."""
    if text_before(found)[-1:].isalpha():
        words = f" {read_digits(found[0])}"
    else:
        words = read_digits(found[0]) if is_code(found[0]) else _number(found, int(found[0]))
    return f"{words} " if text_after(found)[:1].isalpha() else words


def _number(found: Match, number: int) -> str:
    label = word_before(found).lower()
    if label in _BEFORE_YEARS:
        return year(number)
    if _LABELS.fullmatch(label):
        return cardinal(number)
    if form := agreement.counting_form(found, number):
        return cardinal(number, form.gender, form.case)
    if 1100 <= number < 2100:
        return year(number)
    before = agreement.preposition(found)
    if before in ("v", "ve") and number <= 24 and not re.match(r" z", text_after(found)):
        return cardinal(number, Gender.FEMININE, Case.ACCUSATIVE)
    return cardinal(number, case=agreement.governed_case(found))


# These bring the ways of writing a number to one, before any rule reads it.
NOTATION_RULES: list[Rule] = [
    # 3 000 and 1.250.000
    (
        r"(?<![\d,.])[1-9]\d{0,2}([ .])\d{3}(?:\1\d{3}){0,5}(?!\d)",
        lambda m: re.sub(r"\D", "", m[0]),
    ),
    # 250,- Kč and 100,-
    (rf"(?<=\d)[,.][-–—]{{1,2}}(?= ?(?:{any_of(CURRENCIES)}))", ""),
    (r"\bKč (\d+)(?:,[-–—])?", r"\1 Kč"),
    (r"(?<=\d),[-–—]{1,2}(?!\w)", " Kč"),
    # 1½ and 1 1/2
    (r"(?<=\d)(?: ?½| 1/2(?!\d))", ",5"),
    (rf"(?<=\d) ?(?=[{''.join(_FRACTION_SIGNS)}])", " a "),
    (f"[{''.join(_FRACTION_SIGNS)}]", lambda m: _FRACTION_SIGNS[m[0]]),
    # v 2. patře
    (r"(?<!\d )\b([vzkVZK]) (?=(\d{1,15}))", lambda m: f"{vocalised(m[1], read_digits(m[2]))} "),
]
RULES: list[Rule] = [
    # do 3.B, a class at school
    (r"\b([1-9])\. ?([A-E])(?=$|[.,!?])", _school_class),
    # ve 3. patře, XX. století
    (rf"(?<![\w,])(?![LC]\.)(1000|\d{{1,3}}|{ROMAN})\.(?= [^\W\d]|,)", _ordinal),
    # IV as a whole heading
    (
        rf"^(?![LC]\b)({ROMAN})(?=$|[.:](?! ?\w\.))",
        lambda m: cardinal(number_value(m[1])).capitalize(),
    ),
    # 3x, 3krát
    (r"(?<![\d,])(\d+)(?: ?[x×]|-?krát)(?!\w)", _times),
    (r"(?<=\d) ?[x×](?!\w)", " krát"),
    # 1.4.2
    (r"(?<![\d.])\d+(?:\.\d+){2,}", lambda m: read_dotted(m[0])),
    # 2,5 hodiny
    (r"(?<!\d)(\d+)[,.](\d+)", _decimal),
    (r"\d+", _cardinal),
    # "s 6" has become "s šesti", which cannot be said.
    (r"\b([sS]) (?=sedm|šest|šedesát|stem\b|sto\b)", r"\1e "),
]
