"""Stutters. A synthesiser would say the letter's name in "w-what", so it is given the sound."""

import re

from inkreel.prose.spoken.english.context import DETERMINERS, follows, opens_sentence
from inkreel.prose.spoken.rules import Match, Rule

# The sound with which a word begins, where that is not its first letter's. The first match counts.
_ONSETS = {
    "who": "h", "wr": "r", "kn": "n", "gn": "n", "ph": "f", "ps": "s", "th": "th", "sh": "sh",
    "sure": "sh", "chr": "k", "ch": "ch", "ce": "s", "ci": "s", "cy": "s", "c": "k", "q": "k",
    "x": "z", "one": "w", "once": "w", "a": "", "e": "", "i": "", "o": "", "u": "",
}  # fmt: skip
_COMPOUNDS = re.compile(r"(?i)d-day|b-b(?:oy|all)s?|c-c(?:lamp|lass)|r-rated|s-shaped?|t-tests?")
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
    onsets = (sound for start, sound in _ONSETS.items() if word.lower().startswith(start))
    sound = next(onsets, word[0].lower())
    said = f"{sound}uh-" * len(re.findall(r"\w+", found["tries"]))
    return (said.capitalize() if letters[0].isupper() else said) + word


RULES: list[Rule] = [
    # w-what, Th-th-that, P—please
    (
        rf"(?i)(?<![\w-])(?<!\w')(?P<tries>(?P<letters>[a-z]|[b-df-hj-np-tv-xz]{{2,3}}){_BREAK}"
        rf"(?:(?=(?P=letters))[a-z][b-df-hj-np-tv-xz]?{_BREAK}){{0,8}})"
        r"(?P<word>(?P=letters)[a-z']*)",
        _stutter,
    ),
]
