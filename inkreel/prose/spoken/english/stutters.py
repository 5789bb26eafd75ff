"""Stutters, read by saying the word twice.

A synthesiser would say the letter's name in "w-what". Nor will a bare sound do: Piper makes
another word of it, so that "puh-please" is heard as "pup, please".
"""

import re

from inkreel.prose.spoken.english.context import DETERMINERS, follows, opens_sentence
from inkreel.prose.spoken.rules import Match, Rule, word_after

_COMPOUNDS = re.compile(
    r"(?i)a-\w+in[g']|d-day|b-b(?:oy|all)s?|c-c(?:lamp|lass)|r-rated|s-shaped?|t-tests?"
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
    if not word_after(found) and not opens_sentence(found):
        return word  # "What do you want, want?" would be no stutter
    first = word[0].upper() + word[1:] if letters[0].isupper() else word
    return f"{first}, {word}"


RULES: list[Rule] = [
    # w-what, Th-th-that, P—please
    (
        rf"(?i)(?<![\w-])(?<!\w')(?P<tries>(?P<letters>[a-z]|[b-df-hj-np-tv-xz]{{2,3}}){_BREAK}"
        rf"(?:(?=(?P=letters))[a-z][b-df-hj-np-tv-xz]?{_BREAK}){{0,8}})"
        r"(?P<word>(?P=letters)[a-z']*)",
        _stutter,
    ),
]
