"""English as a narrator reads it. Each module has the rules for one family of shorthand.

A rule sees what the rules before it have left, so the surest readings come first, and plain
numbers last. A rule that is unsure returns its match unchanged.
"""

import re

from inkreel.narration.spoken.english import (
    abbreviations,
    codes,
    dates,
    fractions,
    game_stats,
    letters,
    measures,
    money,
    numbers,
    ranges,
    roman_numerals,
    signs,
    times,
)
from inkreel.narration.spoken.english.abbreviations import leads_into
from inkreel.narration.spoken.rules import lower_capitals, rewrite

__all__ = ["leads_into", "spell_out"]

_FAMILIES = [
    abbreviations,
    roman_numerals,
    dates,
    codes,
    game_stats,
    money,
    times,
    ranges,
    measures,
    fractions,
    letters,
    signs,
    numbers,
]
# Most sentences have no number, and are spared the families that need one.
_NEED_NUMBERS = (dates, codes, money, times, ranges, measures, fractions, numbers)
_NUMERIC = re.compile(rf"[\d/]|{numbers.FRACTION_SIGN}")


def spell_out(text: str) -> str:
    text = rewrite(text, letters.STUTTER_RULES)
    for family in _FAMILIES:
        if family not in _NEED_NUMBERS or _NUMERIC.search(text):
            text = rewrite(text, family.RULES)
    return lower_capitals(text, letters.is_initialism)
