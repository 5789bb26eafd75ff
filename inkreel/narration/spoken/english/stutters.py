"""Stutters, told from compounds such as "D-day" and from letters being spelt."""

import re

from inkreel.narration.spoken.english.context import DETERMINERS, follows
from inkreel.narration.spoken.rules import Match, Rule, opens_sentence, stuttered

_COMPOUNDS = re.compile(
    r"(?i)a-\w+in[g']|d-day|e-editions?|b-b(?:oy|all)s?|c-c(?:lamp|lass)|r-rated|s-shaped?|t-tests?"
)
_BREAK = r"(?:--?|[—–…]) ?"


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


RULES: list[Rule] = [
    # w-what, Th-th-that, P—please
    (
        rf"(?i)(?<![\w-])(?<!\w')(?P<tries>(?P<letters>[a-z]|[b-df-hj-np-tv-xz]{{2,3}}){_BREAK}"
        rf"(?:(?=(?P=letters))[a-z][b-df-hj-np-tv-xz]?{_BREAK}){{0,8}})"
        r"(?P<word>(?P=letters)[a-z']*)",
        _stutter,
    ),
]
