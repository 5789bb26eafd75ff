"""Digits that are no quantity: phone numbers and versions."""

import re

from inkreel.narration.spoken.czech import agreement
from inkreel.narration.spoken.czech.grammar import Case
from inkreel.narration.spoken.czech.numbers import read_digits, read_dotted
from inkreel.narration.spoken.czech.units import UNITS
from inkreel.narration.spoken.rules import Match, Rule, any_of, text_after, text_before

_ABOUT_PHONES = re.compile(r"tel\b|telefon|mobil|vol[aáe]|vyto[čc]|vyťuk|čísl|link[auy]|fax", re.I)
_UNIT = re.compile(rf"(?:,[\d-]| ?(?:{any_of(UNITS)})(?!\w))")


def _phone_number(found: Match) -> str:
    """Read a number in threes, as Czechs dictate one."""
    digits = re.sub(r"\D", "", found["number"])
    if not found["country"] and _is_quantity(found, digits):
        return found[0]
    groups = [read_digits(digits[start : start + 3]) for start in range(0, len(digits), 3)]
    if found["country"]:
        groups.insert(0, f"plus {read_digits(found['country'])}")
    return ", ".join(groups)


def _is_quantity(found: Match, digits: str) -> bool:
    if _UNIT.match(text_after(found)):
        return True
    if _ABOUT_PHONES.search(text_before(found)):
        return False
    counts = any(f.plural and f.case is Case.GENITIVE for f in agreement.following_forms(found))
    return counts or digits.endswith("000") or digits[0] == "1"


RULES: list[Rule] = [
    # +420 601 234 567, 777 123 456
    (
        r"(?<![\w,.+$€£])(?<!\d )(?:(?:\+|00)(?P<country>42[01]|\d{1,3}(?= )) ?)?"
        r"(?P<number>\d{3}[ -]?\d{3}[ -]?\d{3})(?! ?\d)",
        _phone_number,
    ),
    # v1.4.2
    (r"\bv(\d+(?:\.\d+)+)", lambda m: f"verze {read_dotted(m[1])}"),
    # ve verzi 2.10
    (
        r"\b((?i:verz[eií]|aktualizac[eií]|patch|update|kapitol\w{1,2}|bod[uě]?) )(\d+(?:\.\d+)+)",
        lambda m: m[1] + read_dotted(m[2]),
    ),
    # 192.168.1.10, but not 1.000.000.000
    (
        r"(?<![\d.])(?!\d+(?:\.\d{3}){3})\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)",
        lambda m: read_dotted(m[0]),
    ),
]
