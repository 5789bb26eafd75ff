"""Numbers around a slash or a colon: fractions, statistics, ratios and scores."""

import re

from inkreel.narration.spoken.czech import agreement
from inkreel.narration.spoken.czech.grammar import DIRECT_CASES, Case, vocalised
from inkreel.narration.spoken.czech.numbers import cardinal, prefix, read_digits, year
from inkreel.narration.spoken.czech.units import UNITS, Unit, quantity, unit_name
from inkreel.narration.spoken.rules import Match, Rule, any_of, text_before, word_after

_FRACTION_NAMES = {2: "polovina", 3: "třetina", 4: "čtvrtina", 100: "setina", 1000: "tisícina"}
# Before a unit or an hour: "čtvrt litru", "tři čtvrtě hodiny".
_SHORT_FRACTIONS = {(1, 2): "půl", (1, 4): "čtvrt", (3, 4): "tři čtvrtě"}
# A label before "3/5", after which it means "three out of five".
_STATISTIC = re.compile(
    r"(?:\b(?:[A-Z]{2,3}|(?i:man[ay]|život\w*|zdraví|výdrž|energie|úkol\w*|hodnocení|skóre|postup|"
    r"splněno|zabito|náboje|stran\w+|díl|kol\w))|[:(\[]) ?$"
)
_REFERENCE = re.compile(r"(?:číslo|čísle|popisné|jednací|zákon\w*|[A-ZČŘŠŽ]\w+(?:[áé]|ova|ní)) $")
_RATIO = re.compile(r"\b(?:poměr|měřít|kurz|šanc|řed[ěi]|pravděpodob|přesil|převa[hz])", re.I)
_SCORE = re.compile(r"\b(?:vyhrá|prohrá|zvítěz|porazi|skóre|remíz|vedl|vedení|zápas|stav)", re.I)


def _slash(found: Match) -> str:
    first, second = int(found[1]), int(found[2])
    before, unit = text_before(found), UNITS.get(found["unit"] or "")
    if (first, second) == (24, 7):
        return "dvacet čtyři sedm"
    is_fraction = 0 < first < second <= 8 or (first == 1 and second in (10, 100, 1000))
    is_statistic = bool(_STATISTIC.search(before))
    is_reference = bool(_REFERENCE.search(before)) and not is_statistic
    if is_fraction and not is_statistic and not is_reference:
        return _fraction(found, first, second, unit)
    rest = f" {found['unit']}" if unit else ""
    if re.search(r"tlak", before, re.I):
        return f"{cardinal(first)} na {found[2]}{rest}"
    is_year = 1900 <= second < 2100 and second % 100 and not is_statistic
    if first > second or is_year or is_reference:
        return f"{year(first)} lomeno {found[2]}{rest}"
    case = Case.GENITIVE
    whole = quantity(found[2], unit, case) if unit else cardinal(second, case=case)
    return f"{cardinal(first)} {vocalised('z', whole)} {whole}"


def _fraction(found: Match, numerator: int, denominator: int, unit: Unit | None) -> str:
    case = agreement.governed_case(found)
    short = _SHORT_FRACTIONS.get((numerator, denominator))
    is_half = short == "půl" and case in DIRECT_CASES and word_after(found)
    if short and (unit or is_half or word_after(found).startswith("hodin")):
        words = short
    else:
        name = _FRACTION_NAMES.get(denominator) or f"{prefix(denominator)}na"
        words = quantity(str(numerator), Unit(name), case)
    return f"{words} {unit_name(unit, Case.GENITIVE)}" if unit else words


def _colon(found: Match) -> str:
    first, second = found[1], found[2]
    clause = re.split(r"[.!?,]", text_before(found))[-1]
    is_time = len(second) == 2 and int(first) <= 24 and int(second) < 60
    if is_time and (agreement.preposition(found) or second[0] == "0"):
        return found[0]
    if (first, second) == ("50", "50"):
        return "padesát na padesát"
    if _RATIO.search(clause) or (len(second) > 2 and first == "1"):
        return f"{cardinal(int(first))} ku {cardinal(int(second), case=Case.DATIVE)}"
    if is_time and not _SCORE.search(clause):
        return found[0]
    return f"{cardinal(int(first))} {read_digits(second)}"


RULES: list[Rule] = [
    # 3/4, 1/2 l, HP 45/100
    (
        r"(?<![\d/,])(\d{1,9}) ?/ ?(\d{1,9})(?![\d/])"
        rf"(?: ?(?P<unit>{any_of(set(UNITS) - {'s', 'V'})})(?!\w))?",
        _slash,
    ),
    # 3:1, v měřítku 1:50 000
    (r"(?<![\d:])(\d{1,9})(?::| : )(\d{1,9})(?!:?\d)", _colon),
]
