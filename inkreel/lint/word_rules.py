"""Rules on words and constructions: stock phrases, filter words and habits."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from inkreel.lint.grammar import CONTRAST, Grammar
from inkreel.lint.parsed_text import ParsedText
from inkreel.lint.phrase_matcher import PhraseMatcher
from inkreel.lint.report import Violation

MAX_FILTER_WORDS = 15
"""In 1,000 words."""
_FILTER_POINTS = 0.25
_PHRASE_POINTS = {1: 1.0, 2: 1.5}
_LONG_PHRASE_POINTS = 2.0


@lru_cache(maxsize=8)
def _phrase_book(phrases: tuple[str, ...], language: str) -> PhraseMatcher:
    return PhraseMatcher(phrases, language)


def stock_phrases(
    page: ParsedText, phrases: Sequence[str], grammar: Grammar | None
) -> Iterator[Violation]:
    for match in _phrase_book(tuple(phrases), page.language).find(page.text):
        if grammar and grammar.literal and grammar.literal.match(page.small, match.start):
            continue
        if match.length == 1 and _is_name(page, match.start) and match.phrase.islower():
            continue
        yield Violation(
            "stock-phrase",
            match.start,
            match.end,
            f"“{match.phrase}” is a stock phrase. Cut it, or put a detail in its place that "
            "belongs to this scene alone.",
            _PHRASE_POINTS.get(match.length, _LONG_PHRASE_POINTS),
        )


def filtering(page: ParsedText, grammar: Grammar) -> Iterator[Violation]:
    found = list(grammar.filtering.finditer(page.narration))
    failure = ""
    if len(found) > MAX_FILTER_WORDS * page.thousands:
        failure = (
            f"It has {len(found)} filter words in {page.words:,} words, and the limit is "
            f"{MAX_FILTER_WORDS} in 1,000."
        )
    for use in found:
        message = (
            f"“{use['verb']}” puts the character between the reader and the thing. "
            "Give the sight, sound or thought itself."
        )
        yield Violation("filter-word", *use.span("verb"), message, _FILTER_POINTS, failure)


def habits(page: ParsedText, grammar: Grammar) -> Iterator[Violation]:
    for habit, pattern in grammar.habits.items():
        found = list(pattern.finditer(page.small if habit is CONTRAST else page.narration))
        excess = len(found) - habit.allowed * page.thousands
        # Once is no habit, however short the text.
        if excess <= 0 or (habit.allowed and len(found) < 2):
            continue
        for use in found:
            start = use.end() - len(use[0].lstrip(",—–- "))
            points = habit.points * excess / len(found)
            yield Violation(habit.rule, start, use.end(), habit.message, points)


def _is_name(page: ParsedText, start: int) -> bool:
    is_inside_sentence = re.fullmatch(r"[\w,] ", page.text[max(start - 2, 0) : start])
    return page.text[start].isupper() and bool(is_inside_sentence)
