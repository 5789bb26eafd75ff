"""The rule against summary in place of scene."""

import re
from collections.abc import Iterator

from inkreel.lint.grammar import Grammar
from inkreel.lint.parsed_text import ParsedText
from inkreel.lint.report import Violation
from inkreel.text.markup import Span
from inkreel.text.words import COMPOUND_WORD

_MAX_SENTENCES, _MOST_WORDS = 5, 90
_TELLING_MARKS, _FAILING_MARKS = 3, 4
_POINTS = 1.5
# What had happened before is background, which has to be told.
_EARLIER = re.compile(r"(?:\bhad|'d|\bnever|\bnot|n't|\bwould) (?:\w+ )?$")


def summaries(page: ParsedText, grammar: Grammar) -> Iterator[Violation]:
    """Find narration that hurries over time.

    It is a summarised scene, and no mere transition, if it also reports a talk or a fight.
    """
    for run in page.narrated_runs:
        marks = [_marks(sentence.of(page.narration), grammar) for sentence in run]
        index = 0
        while index < len(run):
            end = _stretch_end(page, run, index) if any(marks[index]) else index + 1
            while end > index + 1 and not any(marks[end - 1]):
                end -= 1
            hurried = set().union(*(hurried for hurried, _ in marks[index:end]))
            reported = set().union(*(reported for _, reported in marks[index:end]))
            count = len(hurried) + len(reported)
            if hurried and count >= _TELLING_MARKS:
                is_scene = bool(reported) and count >= _FAILING_MARKS
                yield _fault(Span(run[index].start, run[end - 1].end), is_scene)
                index = end
            else:
                index += 1


def _marks(sentence: str, grammar: Grammar) -> tuple[set[str], set[str]]:
    reported = {
        found[0]
        for found in grammar.reported.finditer(sentence)
        if not _EARLIER.search(sentence, max(found.start() - 30, 0), found.start())
    }
    return {found[0] for found in grammar.compression.finditer(sentence)}, reported


def _stretch_end(page: ParsedText, run: list[Span], start: int) -> int:
    words = 0
    for index, sentence in enumerate(run[start : start + _MAX_SENTENCES], start):
        words += len(COMPOUND_WORD.findall(sentence.of(page.text)))
        if words > _MOST_WORDS and index > start:
            return index
    return index + 1


def _fault(span: Span, is_scene: bool) -> Violation:
    return Violation(
        "summary",
        *span,
        "This sums up events in place of playing them. Write what is said and done, moment by "
        "moment, or cut to what follows.",
        _POINTS,
        "A scene is summarised where it should be played." if is_scene else "",
    )
