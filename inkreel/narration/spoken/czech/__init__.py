"""Czech as it is read aloud.

Czech declines numbers, units and titles, but writes them short in one form. "2" is "dva" or "dvě"
by the gender of what it counts, and "dvou" or "dvěma" by the case of its phrase. `grammar` and
`numbers` make the forms, `nouns` finds what form a word is in, and `agreement` chooses. Every other
module has the rules for one family of shorthand.
"""

import re

from inkreel.narration.spoken.czech import (
    abbreviations,
    codes,
    counts,
    dates,
    letters,
    measures,
    names,
    ratios,
    signs,
    times,
)
from inkreel.narration.spoken.rules import Rule, any_of, lower_capitals, rewrite

# Each rule sees what the earlier ones left, so the more specific come first.
_RULES: list[Rule] = [
    *letters.STUTTER_RULES,
    *codes.RULES,
    *counts.NOTATION_RULES,
    *names.TITLE_RULES,
    *measures.COORDINATE_RULES,
    *abbreviations.RULES,
    *dates.RULES,
    *signs.RULES,
    *ratios.RULES,
    *times.RULES,
    *measures.RULES,
    *names.NUMERAL_RULES,
    *counts.RULES,
    *letters.RULES,
]
_BEFORE_A_NAME = [*(set(names.TITLES) - set(names.ALSO_WORDS)), "sv.", "tzv.", "ul.", "nábř."]
_LEADING = re.compile(rf"(?<!\w)(?i:{any_of([*_BEFORE_A_NAME, *abbreviations.LEADING])})$")
# Here these cannot be the words that they also are.
_SURE_TITLE = re.compile(r"\b(?:Ing\. arch|pí|Gen|Arch|Voj|Čet)\.$")
_NUMBERED = re.compile(rf"(?<!\w)(?<!\d )(?i:{any_of(abbreviations.NUMBERED)})$")


def leads_into(before: str, following: str) -> bool:
    """Say whether `before` ends with an abbreviation that belongs to the following word."""
    end = before.rstrip()[-20:]
    if _SURE_TITLE.search(end):
        return True
    return bool(_LEADING.search(end) or (following[:1].isdigit() and _NUMBERED.search(end)))


def spell_out(text: str) -> str:
    """Write out what a synthesiser would misread."""
    return lower_capitals(rewrite(text, _RULES), letters.is_initialism)
