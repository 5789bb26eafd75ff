"""The word lists beside this module, one TOML file for each language.

In a list, `word` matches itself, `stem-` takes the language's endings, `stem*` takes anything,
and `two_words` is a phrase. `?word` has other meanings, and counts only after a word of place.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_KINDS = ("ignore", "place", "hour", "weather", "thing", "mood", "passage")
_LONGEST_PHRASE = 4


class Sense(NamedTuple):
    kind: str
    name: str
    ambiguous: bool


class LexiconMatch(NamedTuple):
    """A sense, found in words `start` up to `end`."""

    sense: Sense
    start: int
    end: int


@dataclass(frozen=True)
class Lexicon:
    forms: dict[str, list[Sense]]
    prefixes: dict[str, list[Sense]]
    classes: dict[str, frozenset[str]]
    """Closed classes of words, such as `locative` or `negation`."""

    def find(self, words: Sequence[str]) -> Iterator[LexiconMatch]:
        """Match from left to right; the longest phrase wins, so an idiom hides its words."""
        start = 0
        while start < len(words):
            senses, length = self._senses_at(words, start)
            yield from (
                LexiconMatch(s, start, start + length) for s in senses if s.kind != "ignore"
            )
            start += length

    def holds(self, word_class: str, words: Sequence[str]) -> bool:
        """Say whether any of these words, or any two in a row, belong to the class."""
        pairs = (" ".join(words[index : index + 2]) for index in range(len(words) - 1))
        return not self.classes[word_class].isdisjoint([*words, *pairs])

    def word_for(self, kind: str, name: str) -> str:
        plainly = Sense(kind, name, ambiguous=False)
        return next(form for form, senses in self.forms.items() if senses == [plainly])

    def _senses_at(self, words: Sequence[str], start: int) -> tuple[list[Sense], int]:
        for length in range(min(_LONGEST_PHRASE, len(words) - start), 0, -1):
            if senses := self.forms.get(" ".join(words[start : start + length])):
                return senses, length
        word = words[start]
        for size in range(len(word), 2, -1):
            if senses := self.prefixes.get(word[:size]):
                return senses, 1
        return [], 1


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower().replace("’", "'"))


def base_language(language: str) -> str:
    return re.split(r"[-_]", language.strip().lower())[0]


@cache
def lexicon_for(language: str) -> Lexicon | None:
    code = base_language(language)
    return load_lexicon(code) if code in ("en", "cs") else None


@cache
def load_lexicon(code: str) -> Lexicon:
    data = tomllib.loads((files(__package__) / f"{code}.toml").read_text(encoding="utf-8"))
    forms: dict[str, list[Sense]] = defaultdict(list)
    prefixes: dict[str, list[Sense]] = defaultdict(list)
    for kind in _KINDS:
        for name, entries in data[kind].items():
            for entry in entries.split():
                sense = Sense(kind, name, entry.startswith("?"))
                table = prefixes if entry.endswith("*") else forms
                for form in _inflect(entry.strip("?*"), data["endings"]):
                    if sense not in table[form]:
                        table[form].append(sense)
    classes = {
        name: frozenset(f for entry in entries.split() for f in _inflect(entry, data["endings"]))
        for name, entries in (data["grammar"] | data["title"]).items()
    }
    return Lexicon(dict(forms), dict(prefixes), classes)


def _inflect(entry: str, endings: Sequence[str]) -> Iterator[str]:
    choices = [
        [word[:-1] + ending for ending in endings] if word.endswith("-") else [word]
        for word in entry.split("_")
    ]
    return (" ".join(words) for words in product(*choices))
