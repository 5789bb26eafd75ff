"""Carrying findings back from a chapter to the file that it was read from.

Reading unwraps lines and changes markup, but keeps the letters, so the letters are lined up.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

from inkreel.lint.report import LintFinding
from inkreel.text.markup import paragraphs
from inkreel.text.words import WORD

# Shorter paragraphs ("No.") would be found in the wrong place whenever the right one was changed.
_SURE_LETTERS = 30


class SourcePositions:
    def __init__(self, source: str) -> None:
        self._source = source
        self._letters, self._positions = _letters_of(source)
        self._line_starts = line_starts(source)
        self._reached = 0

    def place(self, chapter: str, findings: Sequence[LintFinding]) -> list[LintFinding | None]:
        """Place findings in the file, with None for each that fails. Give chapters in order."""
        letters, positions = _letters_of(chapter)
        starts, shifts = [], []
        for paragraph in paragraphs(chapter):
            first, end = (bisect_left(positions, position) for position in paragraph)
            found = self._letters.find(letters[first:end], self._reached)
            starts.append(first)
            shifts.append(found - first if found >= 0 else None)
            if found == self._reached or (found > 0 and end - first >= _SURE_LETTERS):
                self._reached = found + end - first

        def in_source(letter: int) -> int | None:
            shift = shifts[bisect_right(starts, letter) - 1]
            return None if shift is None else self._positions[letter + shift]

        placed: list[LintFinding | None] = []
        for finding in findings:
            first, end = (bisect_left(positions, at) for at in (finding.start, finding.end))
            start, last = (in_source(first), in_source(end - 1)) if end > first else (None, None)
            if start is None or last is None or last < start:
                placed.append(None)
                continue
            line, column = line_and_column(self._line_starts, start)
            text = self._source[start : last + 1]
            placed.append(
                replace(finding, start=start, end=last + 1, line=line, column=column, text=text)
            )
        return placed


def line_starts(text: str) -> list[int]:
    return [0, *(newline.end() for newline in re.finditer("\n", text))]


def line_and_column(starts: list[int], position: int) -> tuple[int, int]:
    line = bisect_right(starts, position)
    return line, position - starts[line - 1] + 1


def _letters_of(text: str) -> tuple[str, list[int]]:
    """Return the letters without their accents, which a file may store apart, and their places."""
    letters: list[str] = []
    positions: list[int] = []
    for word in WORD.finditer(text):
        positions += range(*word.span())
        if word[0].isascii():
            letters.append(word[0])
        else:
            # Unlike `strip_accents`, this keeps one letter for each, so that positions hold.
            letters += (unicodedata.normalize("NFD", letter)[0] for letter in word[0])
    return "".join(letters), positions
