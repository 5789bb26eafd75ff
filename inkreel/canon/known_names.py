"""Which names some chapters have revealed. A surname, or an alias, can be a spoiler."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from inkreel.canon.quotes import locate, stance_at
from inkreel.text.keywords import keywords, stem
from inkreel.text.markup import Span
from inkreel.text.names import ARTICLES, TITLES, Names
from inkreel.text.sentences import split_sentences
from inkreel.text.words import WORD

_INSIDE_A_SENTENCE = re.compile(r"(?<=[\w,;][ \u00a0])\**([^\W_]+)")
# The full stop of "Mr." or of an initial parts no words.
_BREAK = re.compile(r"[^\w \u00a0*'’.-]|(?<=\w{3})(?<!\bMrs)\.")
_IS = re.compile(
    r" (?:is|was|had been|je|byl[aoi]?)"
    r"(?: really| in fact| none other than| ve skutečnosti| opravdu)? (?:the )?",
    re.IGNORECASE,
)


class _Index(NamedTuple):
    language: str
    phrases: str
    stems: frozenset[str]
    capitalised: frozenset[str]
    inside_sentences: frozenset[str]
    """The capitalised stems that do not just open a sentence."""
    lower: frozenset[str]


class KnownNames:
    """What a reader of these texts, each given with its language, knows by name."""

    def __init__(self, texts: Iterable[tuple[str, str]]) -> None:
        self._indices = [_index(text, language) for text, language in texts]

    def has_in_full(self, name: str) -> bool:
        for index in self._indices:
            phrase = _phrase_of_name(name, index.language)
            if index.stems.issuperset(phrase.split()) and phrase in index.phrases:
                return True
        return False

    def has_as_a_name(self, word: str) -> bool:
        """Say whether the word is capitalised inside a sentence, or is never in lower case."""
        if not word[0].isupper() or word.lower() in TITLES or word.lower() in ARTICLES:
            return False
        stems = [(stem(word, index.language), index) for index in self._indices]
        if any(key in index.inside_sentences for key, index in stems):
            return True
        is_capitalised = any(key in index.capitalised for key, index in stems)
        return is_capitalised and not any(key in index.lower for key, index in stems)

    def names_in(self, name: str) -> list[str]:
        """Return the words of a name that the texts use as names."""
        return [word for word in WORD.findall(name) if self.has_as_a_name(word)]

    def known_as(self, name: str) -> str:
        """Return as much of a name as is known: all, "Mara" of "Mara Blackwood", or ""."""
        if self.has_in_full(name):
            return name
        words = list(WORD.finditer(name))
        first = next((n for n, word in enumerate(words) if self.has_as_a_name(word[0])), None)
        if first is None:
            return ""
        parts = [name[a.start() : b.end()] for a in words[: first + 1] for b in words[first:]]
        return max(filter(self.has_in_full, parts), key=len, default="")

    def title_for(self, title: str, story: "KnownNames") -> str:
        """Return a title of the author's with only the names known so far, or "" if one is not.

        What the whole `story` does not use as a name, as in "Timeline", is no secret.
        """
        if story.has_in_full(title) and story.names_in(title):
            return self.known_as(title)
        for run in filter(story.names_in, _capitalised_runs(title)):
            if not (known := self.known_as(run)):
                return ""
            title = title.replace(run, known)
        return title


class NameShortener:
    """Cuts names in a text down to their known parts, and leaves these in their Czech case."""

    def __init__(self, known_parts: dict[str, str], language: str) -> None:
        self._parts, self._names = known_parts, Names[str](language)
        for name in known_parts:
            self._names.add(name, [name])

    def __call__(self, text: str) -> str:
        for name, span in reversed(list(self._names.mentions(text))):
            part, written = self._parts[name], list(WORD.finditer(text, *span))
            after = len(WORD.findall(name.partition(part)[2]))
            known = written[: len(written) - after][-len(WORD.findall(part)) :]
            text = text[: span.start] + text[known[0].start() : known[-1].end()] + text[span.end :]
        return text


def names_used_for(quote: str, text: str, names: Sequence[str], language: str) -> set[str]:
    """Return those of one entity's names that a quotation may be about.

    They are the ones in it, or else the last before it, or else all that the text has.
    """
    mentions = _mentions(text, tuple(names), language)
    if span := locate(quote, text):
        inside = {name for name, at in mentions if span.start <= at.start < span.end}
        before = [name for name, at in mentions if at.start < span.start]
        if inside or before:
            return inside or {before[-1]}
    return {name for name, _ in mentions}


def says_they_are_one(text: str, ours: Sequence[str], theirs: Sequence[str], language: str) -> bool:
    """Say whether the narration has a bare sentence such as "The Grey Rider was Mara."."""
    mentions = _mentions(text, (*ours, *theirs), language)
    for (first, a), (second, b) in pairwise(mentions):
        between = text[a.end : b.start].replace("*", "")
        if (first in ours) == (second in ours) or not _IS.fullmatch(between):
            continue
        sentences = (sentence.span for sentence in split_sentences(text, language))
        sentence = next(span for span in sentences if span.end >= b.end)
        opening, ending = text[sentence.start : a.start], text[b.end : sentence.end]
        is_first = opening.strip(" *").lower() in ("", *ARTICLES)
        is_last = ending.strip(" *") in (".", "!")
        if is_first and is_last and stance_at(text, sentence, language).is_true:
            return True
    return False


def _capitalised_runs(text: str) -> list[str]:
    groups = groupby(WORD.finditer(text), lambda word: word[0][0].isupper())
    runs = [list(words) for is_capitalised, words in groups if is_capitalised]
    return [text[run[0].start() : run[-1].end()] for run in runs]


@lru_cache(maxsize=512)
def _mentions(text: str, names: tuple[str, ...], language: str) -> list[tuple[str, Span]]:
    finder = Names[str](language)
    for name in names:
        finder.add(name, [name], is_person=True)
    return list(finder.mentions(text))


@lru_cache(maxsize=512)
def _index(text: str, language: str) -> _Index:
    phrases, words = _phrases(text, language), WORD.findall(text)
    capitalised = _stems(words, language, capitalised=True)
    inside = _stems(_INSIDE_A_SENTENCE.findall(text), language, capitalised=True)
    lower = _stems(words, language, capitalised=False)
    return _Index(language, phrases, frozenset(phrases.split()), capitalised, inside, lower)


def _stems(words: Iterable[str], language: str, *, capitalised: bool) -> frozenset[str]:
    return frozenset(stem(w, language) for w in set(words) if w[0].isupper() == capitalised)


def _phrases(text: str, language: str) -> str:
    runs = (" ".join(keywords(run, language)) for run in _BREAK.split(text))
    return f" {' | '.join(filter(None, runs))} "


@lru_cache(maxsize=20_000)
def _phrase_of_name(name: str, language: str) -> str:
    return _phrases(re.sub(r"(?i)^the ", "", name), language)
