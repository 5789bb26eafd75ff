"""Fractions, and the other things that two numbers with a slash between them can be."""

import re

from inkreel.narration.spoken.english.context import follows, is_near, precedes
from inkreel.narration.spoken.english.numbers import (
    END,
    FRACTION_SIGN,
    START,
    WHOLE,
    as_adjective,
    read_in_pairs,
    read_number,
)
from inkreel.narration.spoken.rules import Match, Rule, text_after

_SAID_AS_PAIRS = ("24/7", "9/11", "7/11", "20/20", "50/50")
_USUAL_DENOMINATORS = (2, 3, 4, 5, 6, 8, 16, 32, 64)
_RATINGS = r"rated?|rating|scored?|stars|marks|solid|page|step|(?:give|gave) it"
_MEASURES = "cup|teaspoon|tablespoon|mile|inch|pound|pint|hour|ounce|acre|gallon|dozen|tank"


def _fraction(found: Match) -> str:
    words = read_number(re.sub("(?:st|nd|rd|th)s?$", "", found[0]))
    is_adjective = follows(found, "an?|the") or text_after(found).startswith("-")
    if is_adjective:
        return as_adjective(words)
    if words == "a half" and precedes(found, "full|empty|done|finished"):
        return "half"
    if " and " in words or not precedes(found, _MEASURES):
        return words
    article = "an" if precedes(found, "inch|hour|ounce|acre") else "a"
    return f"half {article}" if words == "a half" else f"{words} of {article}"


def _slashed(found: Match) -> str:
    first, second = found["first"], found["second"]
    above, below = int(first.replace(",", "")), int(second.replace(",", ""))
    if above > below and is_near(found, "odds|favou?rite|outsider|bet"):
        return f"{first} to {second}"
    if found[0] in _SAID_AS_PAIRS or precedes(found, "time|split|vision|chance"):
        is_odds = precedes(found, "chance") and above == 1
        return f"one in {second}" if is_odds else f"{first} {second}"
    if above > below and len(first) <= 3 and is_near(found, "BP|pressure|pulse|vitals"):
        return f"{read_in_pairs(first)} over {read_number(second)}"
    if len(first) == 4 and below in (above + 1, (above + 1) % 100):
        return f"{first} to {second}"  # the winter of 1941/42
    is_part = found["suffix"] or precedes(found, f"of|{_MEASURES}") or "⁄" in found[0]
    is_rating = follows(found, rf"(?:{_RATINGS})(?: \w+){{0,2}}") or precedes(found, _RATINGS)
    is_usual = (below in _USUAL_DENOMINATORS or found[0] in ("1/100", "1/1000")) and not is_rating
    if 0 < above < below and "," not in found[0] and (is_part or is_usual):
        return _fraction(found)
    if above <= below:
        return f"{read_number(first)} out of {read_number(second)}"
    if "=" in text_after(found)[:3]:
        return f"{first} divided by {second}"
    return f"{first} {second}"


RULES: list[Rule] = [
    # 2½, ⅝, 2 1/2
    (rf"(?:{START}\d{{1,4}} ?)?{FRACTION_SIGN}", _fraction),
    (
        rf"{START}\d{{1,4}}[ -](?:1[/⁄]2|[12][/⁄]3|[13][/⁄]4|[1357][/⁄]8|\d\d?[/⁄]16){END}",
        _fraction,
    ),
    # 3/8, 2/3rds, 9/10, 24/7, 120/80
    (
        rf"{START}(?P<first>{WHOLE})[/⁄](?P<second>{WHOLE})(?P<suffix>(?:nd|rd|th)s?)?{END}",
        _slashed,
    ),
]
