"""Signs become words, and the numbers beside them stay digits for the later rules to decline."""

import re

from inkreel.narration.spoken.czech import agreement
from inkreel.narration.spoken.czech.grammar import vocalised
from inkreel.narration.spoken.czech.letters import LETTER_NAMES
from inkreel.narration.spoken.czech.numbers import read_digits
from inkreel.narration.spoken.rules import Match, Rule, any_of, text_after, text_before

_BEFORE_NUMBER = {
    "±": "plus minus", "~": "asi", "≈": "přibližně", "<": "méně než", ">": "více než",
    "≤": "nejvýše", "≥": "nejméně", "#": "číslo", "№": "číslo", "+": "plus",
}  # fmt: skip
_BETWEEN_NUMBERS = {
    "+": "plus", "−": "minus", "=": "se rovná", "×": "krát", "x": "krát", "÷": "děleno",
    "<": "je menší než", ">": "je větší než", "≠": "se nerovná",
}  # fmt: skip
_GRADE_SIGNS = {"+": "plus", "-": "minus", "−": "minus"}
_QUANTITY = r"\d{1,15}(?:[,.:]\d{1,15})?"


def _change(found: Match) -> str:
    """Read "4 → 5" as "from 4 to 5"."""
    if agreement.preposition(found) in ("z", "ze"):
        return f"{found[1]} na "
    return f"{vocalised('z', read_digits(found['whole']))} {found[1]} na "


def _dash_between_numbers(found: Match) -> str:
    first, dash, second = found["first"], found["dash"], found["second"]
    if re.match(r"\d+ ?=", text_after(found)):
        return f"{first} minus "
    rises = _value(first) < _value(second) or (len(first), len(second)) == (4, 2)
    is_chain = re.search(r"\d-$", text_before(found)) or re.match(r"\d+-\d", text_after(found))
    is_score = re.search(r"(?:vyhrál|prohrál|skóre|remíz|zvítězil)\w* $", text_before(found), re.I)
    if is_chain or is_score or (dash == "-" and not rises):
        return f"{first} "
    if dash.strip() != dash and not rises:
        return found[0]
    return f"{first} do " if agreement.preposition(found) == "od" else f"{first} až "


def _value(number: str) -> float:
    return float(re.sub("[,:]", ".", number))


def _grade(found: Match) -> str:
    return f"{LETTER_NAMES.get(found[1], found[1])} {_GRADE_SIGNS[found[2]]}"


RULES: list[Rule] = [
    # úroveň 4 → 5
    (r"(?<![\w,./])((?P<whole>\d{1,15})(?:,\d+)?(?: ?%)?) ?→ ?(?=\d)", _change),
    # level 7 → level 8
    (r"(?<=\d) ?→ ?(?=[^\W\d]+ \d)", " na "),
    (r" ?→ ?", " — "),
    # 10-15, 8:00–12:00
    (
        rf"(?<![\w,.:])(?P<first>{_QUANTITY})(?P<dash>[–-]| [–-] )(?=(?P<second>{_QUANTITY}))",
        _dash_between_numbers,
    ),
    # 5.–9. třída, 10 %–20 %
    (r"(?:(?<=\d\.)|(?<=%))[–-](?=\d)", " až "),
    # 2 + 2 = 4, 4×5 m
    (
        rf"(?<=\d) ?({any_of(_BETWEEN_NUMBERS)}) ?(?=[-−]?\d)",
        lambda m: f" {_BETWEEN_NUMBERS[m[1]]} ",
    ),
    # -5 °C
    (r"(?<![\w.,–-])[-−–](?=\d)", "minus "),
    # Síla +2, ~40, <5 %
    (
        rf"({any_of(_BEFORE_NUMBER)}) ?(?=\d)(?!(?<=<)3(?!\d| ?[\w%]))",
        lambda m: f" {_BEFORE_NUMBER[m[1]]} ",
    ),
    # Lektvar x3
    (r"(?<!\w)(?:x|× ?)(?=\d)", "krát "),
    # the grades 2- and A+, and 18+
    (r"(?<![\w-])([1-5A-FS0]|AB|\d\d(?=\+))([-−+])(?=$|[.,;:!?)“\"]| (?!a \d|až|nebo \d))", _grade),
    (r" ?& ?", " a "),
    # MiG-21
    (r"(?<=[^\W\d_])-(?=\d)", " "),
    (r"  +", " "),
]
