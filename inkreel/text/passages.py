"""Cutting a chapter into the passages that search returns.

The text is parted into strides of a few sentences, and a passage is two strides in a row. So
passages overlap by half, and what lies across the edge of one is in the middle of the next.
"""

import itertools
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from inkreel.text.markup import Span, count_words
from inkreel.text.sentences import Break, split_sentences

_STRIDE_WORDS = 40
_MAX_PIECE_WORDS = 70
_CUT_INSIDE_PARAGRAPH_COSTS = 15**2  # as much as a stride that is 15 words off its length


class _Piece(NamedTuple):
    span: Span
    words: int
    opens_paragraph: bool


def passage_spans(text: str, language: str) -> list[Span]:
    """Cover every word of a chapter's Markdown, in order. No passage crosses a scene break."""
    spans = []
    for scene in _scenes(text, language):
        strides = _strides(scene)
        spans += [Span(a.start, b.end) for a, b in itertools.pairwise(strides)] or strides
    return [span for span in spans if count_words(span.of(text))]


def _scenes(text: str, language: str) -> list[list[_Piece]]:
    scenes: list[list[_Piece]] = []
    for sentence in split_sentences(text, language):
        if not scenes or sentence.before is Break.SCENE:
            scenes.append([])
        scenes[-1] += _pieces(text, sentence.span, sentence.before is not Break.SENTENCE)
    return scenes


def _pieces(text: str, sentence: Span, opens_paragraph: bool) -> Iterator[_Piece]:
    """Yield a sentence whole, or in even parts if an embedder might not read to its end."""
    words = list(re.compile(r"\S+").finditer(text, *sentence))
    parts = math.ceil(len(words) / _MAX_PIECE_WORDS)
    for part in range(parts):
        first, after = part * len(words) // parts, (part + 1) * len(words) // parts
        span = Span(words[first].start(), words[after - 1].end())
        yield _Piece(span, after - first, opens_paragraph and part == 0)


def _strides(pieces: list[_Piece]) -> list[Span]:
    """Find the cheapest cuts of the whole scene.

    Filling strides from the left would let one new word move every later cut, and each passage
    that changes is embedded again. The cheapest cuts stay put, except near the edit.
    """
    best = [(0, 0)]  # for each count of pieces: the least cost, and where its last stride begins
    for after in range(1, len(pieces) + 1):
        words, choices = 0, []
        for first in reversed(range(after)):
            words += pieces[first].words
            cut = 0 if pieces[first].opens_paragraph else _CUT_INSIDE_PARAGRAPH_COSTS
            choices.append((best[first][0] + cut + (words - _STRIDE_WORDS) ** 2, first))
            if words > 2 * _STRIDE_WORDS:
                break
        best.append(min(choices))
    strides, after = [], len(pieces)
    while after:
        first = best[after][1]
        strides.append(Span(pieces[first].span.start, pieces[after - 1].span.end))
        after = first
    return strides[::-1]
