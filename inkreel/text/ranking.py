"""Ranking stretches of a story against a query, by its words and by its meaning.

A query's word is taken to come from a mix of the entry, the text around it, its chapter and the
whole story, and the entry scores by how much likelier that makes the word. So a name that fills
a chapter leads to that chapter, and the query's other words choose the place within it.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inkreel.text.markup import Span

Numbers = NDArray[np.float64]
Indices = NDArray[np.int64]

# Shares of the mix, beside 1 for the whole story.
_ENTRY, _SURROUNDINGS, _CHAPTER = 1.0, 1.0, 2.0
_SATURATION = 1.2  # as in BM25: a word's second use says less than its first
_PAIR_WEIGHT, _PAIR_WORDS_APART = 0.2, 4
_ALL_WORDS_BONUS = 4.0  # or a passage beside the one with a sought name could take its place
_MEANING_WEIGHT = 1.0  # for each standard deviation by which an entry is nearer than the mean

# Surroundings are counted in cells of text, and fade by a factor of e every 600 characters.
_CELL_CHARACTERS, _REACH_CELLS = 200, 12
_FADING = np.exp(-np.abs(np.arange(-_REACH_CELLS, _REACH_CELLS + 1)) * _CELL_CHARACTERS / 600)
_WORDS_PER_ENTRY = 1 << 32  # room to hold an entry and a word of it in one number


@dataclass(frozen=True)
class EntryPosition:
    chapter: int
    """Any number that tells chapters apart."""
    span: Span | None
    characters: int

    def overlaps(self, other: "EntryPosition") -> bool:
        if self.chapter != other.chapter or self.span is None or other.span is None:
            return False
        return self.span.overlaps(other.span)


@dataclass(frozen=True)
class Postings:
    """Every use of one keyword: the entry's index, and which of its words it is."""

    entries: Indices
    words: Indices


class Ranker:
    """Ranks one set of entries, known by their indices, for any number of queries."""

    def __init__(self, positions: Sequence[EntryPosition]) -> None:
        self._positions = positions
        chapters = [position.chapter for position in positions]
        self._chapters = np.unique(chapters, return_inverse=True)[1]
        self._cells = self._lay_out()
        lengths = np.array([position.characters for position in positions], float)
        self._lengths = (lengths + lengths.mean()) / 2  # or the shortest would always win
        self._lengths_around = self._sum_around(self._lengths)
        self._chapter_lengths = np.bincount(self._chapters, self._lengths)

    def best(
        self,
        phrases: Sequence[Sequence[Postings]],
        distances: Numbers,
        limit: int,
        max_distance: float | None = None,
    ) -> list[int]:
        """Return the best entries, none overlapping a better one.

        `phrases` holds the query's keywords in order, once for each language. An entry whose
        distance is NaN is found only by a keyword of its own.
        """
        scores = _MEANING_WEIGHT * _nearness(distances)
        is_found = ~np.isnan(distances)
        for phrase in phrases:
            words_held = np.zeros(len(scores), np.int64)
            for postings in phrase:
                scores += self._word_scores(postings)
                words_held[np.unique(postings.entries)] += 1
            is_found |= words_held > 0
            scores += _ALL_WORDS_BONUS * (words_held == max(len(phrase), 1))
            for first, second in itertools.pairwise(phrase):
                scores += _PAIR_WEIGHT * self._pair_scores(first, second)
        if max_distance is not None:
            is_found = distances <= max_distance
        order = np.argsort(-scores, kind="stable")
        return list(itertools.islice(self._without_overlaps(order[is_found[order]]), limit))

    def _word_scores(self, postings: Postings) -> Numbers:
        if not len(postings.entries):
            return np.zeros(len(self._positions))
        counts = np.bincount(postings.entries, minlength=len(self._positions))
        weights = counts * (1 + _SATURATION) / (counts + _SATURATION)
        in_chapter = np.bincount(self._chapters, weights) / self._chapter_lengths
        rate = (
            _ENTRY * weights / self._lengths
            + _SURROUNDINGS * self._sum_around(weights) / self._lengths_around
            + _CHAPTER * in_chapter[self._chapters]
        )
        return np.log1p(rate * self._lengths.sum() / weights.sum())

    def _pair_scores(self, first: Postings, second: Postings) -> Numbers:
        """Score the entries in which the two stand close, the more the fewer such there are."""
        scores = np.zeros(len(self._positions))
        seconds = np.sort(second.entries * _WORDS_PER_ENTRY + second.words)
        firsts = first.entries * _WORDS_PER_ENTRY + first.words
        low = np.searchsorted(seconds, firsts - _PAIR_WORDS_APART)
        high = np.searchsorted(seconds, firsts + _PAIR_WORDS_APART, side="right")
        if len(close := np.unique(first.entries[high > low])):
            scores[close] = np.log1p(len(scores) / len(close))
        return scores

    def _without_overlaps(self, order: Indices) -> Iterator[int]:
        taken: dict[int, list[EntryPosition]] = {}
        for index in order:
            position = self._positions[index]
            others = taken.setdefault(position.chapter, [])
            if not any(position.overlaps(other) for other in others):
                others.append(position)
                yield int(index)

    def _sum_around(self, values: Numbers) -> Numbers:
        """Sum, for each entry, the values of those near it."""
        spread = np.convolve(np.bincount(self._cells, values), _FADING)
        return np.asarray(spread[self._cells + _REACH_CELLS], float)

    def _lay_out(self) -> Indices:
        """Give each entry a cell on one line, with other chapters out of its reach."""
        middles = np.array([sum(p.span) // 2 if p.span else -1 for p in self._positions])
        within, is_placed = middles // _CELL_CHARACTERS, middles >= 0
        # An entry that stands nowhere in the text has no surroundings but itself.
        alone = self._chapters.max() + np.cumsum(~is_placed)
        groups = np.where(is_placed, self._chapters, alone)
        widths = np.zeros(groups.max() + 1, np.int64)
        np.maximum.at(widths, groups, within)
        starts = np.cumsum(widths + _REACH_CELLS + 1) - widths
        return starts[groups] + np.maximum(within, 0)


def _nearness(distances: Numbers) -> Numbers:
    """Measure distances by their own spread, so that no weight belongs to one embedder."""
    known = distances[~np.isnan(distances)]
    if not len(known) or not known.std():
        return np.zeros(len(distances))
    return np.nan_to_num((known.mean() - distances) / known.std())
