"""Finding listed phrases in a text, in any inflection and, in Czech, any word order."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from inkreel.lint.word_keys import SOMEONE, word_keys

Keys = tuple[str, ...]

_GAP, _STOP = "…", "."
_MAX_GAP = 3
_MAX_ALTERNATIVES = 100
_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*|(?P<stop>[.!?;:…—–\"“”„\n]+|--+)")
_WRITTEN_GAP = re.compile(r"…|\.\.\.")
_CZECH_PREPOSITIONS = frozenset(("v", "na", "do", "z", "po", "k", "s", "o", "u", "za", "od"))
# Words that only frame a phrase: "her heart pounded" and "heart pounded" are one entry.
_FRAME = frozenset((SOMEONE, "a", "the", _GAP, _STOP))


class PhraseMatch(NamedTuple):
    phrase: str
    start: int
    end: int
    length: int
    """How many words of the phrase were matched."""


def alternatives(entry: str) -> list[str]:
    """Spell out "heart raced/pounded" as two phrases."""
    choices = [[part for part in word.split("/") if part] or [word] for word in entry.split()]
    return [" ".join(words) for words in islice(product(*choices), _MAX_ALTERNATIVES)]


@lru_cache(maxsize=20_000)
def phrase_keys(phrase: str, language: str) -> Keys:
    """Return the keys of a phrase's words and gaps, or () if it has no words."""
    keys: list[str] = []
    for part in _WRITTEN_GAP.split(unicodedata.normalize("NFC", phrase).replace("’", "'")):
        keys += [*(key for key, _, _ in _tokens(part, language)), _GAP]
    return _trim(keys, frozenset((_GAP, _STOP)))


def phrase_identity(phrase: str, language: str) -> Keys:
    """Return what two ways of writing one entry have in common."""
    keys = phrase_keys(phrase, language)
    keys = _trim(keys, _FRAME) or keys
    return tuple(sorted(keys)) if language == "cs" else keys


def includes(phrase: str, part: str, language: str) -> bool:
    whole, keys = phrase_identity(phrase, language), phrase_identity(part, language)
    if language == "cs":
        return bool(keys) and set(keys) <= set(whole)
    return bool(keys) and any(whole[i : i + len(keys)] == keys for i in range(len(whole)))


class PhraseMatcher:
    def __init__(self, phrases: Iterable[str], language: str) -> None:
        self._language = language
        self._by_first_key: dict[str, dict[Keys, str]] = defaultdict(dict)
        for phrase in (phrase for entry in phrases for phrase in alternatives(entry)):
            keys = phrase_keys(phrase, language)
            for first in keys if self._has_free_order(keys) else keys[:1]:
                self._by_first_key[first].setdefault(keys, phrase)

    def find(self, text: str) -> Iterator[PhraseMatch]:
        """Yield the matches. They never overlap: the earliest wins, and then the longest."""
        tokens = list(_tokens(text, self._language))
        keys = [key for key, _, _ in tokens]
        index = 0
        while index < len(keys):
            found = [
                (len(expected) - expected.count(_GAP), end, phrase)
                for expected, phrase in self._by_first_key.get(keys[index], {}).items()
                if (end := self._end(expected, keys, index))
            ]
            if found:
                length, end, phrase = max(found, key=lambda match: match[0])
                yield PhraseMatch(phrase, tokens[index][1], tokens[end - 1][2], length)
            index = end if found else index + 1

    def _has_free_order(self, keys: Keys) -> bool:
        # With one full word, order is all that tells "a to stačilo" from any other "stačilo".
        is_plain = _GAP not in keys and _STOP not in keys
        return self._language == "cs" and is_plain and sum(len(key) > 2 for key in keys) > 1

    def _end(self, expected: Keys, keys: list[str], start: int) -> int:
        if self._has_free_order(expected):
            return _end_in_any_order(expected, keys, start)
        return _end_in_order(expected, keys, start)


def _end_in_order(expected: Keys, keys: list[str], index: int) -> int:
    for place, key in enumerate(expected):
        if key == _GAP:
            for resumed in range(index, min(index + _MAX_GAP + 1, len(keys))):
                if end := _end_in_order(expected[place + 1 :], keys, resumed):
                    return end
                if keys[resumed] == _STOP:
                    break
            return 0
        if index == len(keys) or keys[index] != key:
            return 0
        index += 1
    return index


def _end_in_any_order(expected: Keys, keys: list[str], start: int) -> int:
    """Return where the match ends, or 0. One other word may stand in it, or two in a long one."""
    missing = list(expected)
    slack = 2 if len(expected) > 2 else 1
    for index in range(start, min(start + len(expected) + slack, len(keys))):
        if keys[index] in missing:
            missing.remove(keys[index])
        elif keys[index] == _STOP or (len(expected) == 2 and keys[index] in _CZECH_PREPOSITIONS):
            break
        if not missing:
            return index + 1
    return 0


def _tokens(text: str, language: str) -> Iterator[tuple[str, int, int]]:
    for token in _TOKEN.finditer(text):
        for key in (_STOP,) if token["stop"] else word_keys(token[0], language):
            yield key, token.start(), token.end()


def _trim(keys: Iterable[str], filler: frozenset[str]) -> Keys:
    keys = tuple(keys)
    indices = [index for index, key in enumerate(keys) if key not in filler]
    return keys[indices[0] : indices[-1] + 1] if indices else ()
