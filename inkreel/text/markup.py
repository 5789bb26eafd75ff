r"""The Markdown in which chapters are stored, and its conversion to plain text and HTML.

A paragraph is one line, a blank line stands between paragraphs, and `* * *` is a scene break.
Inside a paragraph `*` switches italics, `**` bold and `***` both, and a backslash makes the next
character literal. Nothing else is markup, so positions in the text are cheap to map.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import NamedTuple

from inkreel.text.words import COMPOUND_WORD

SCENE_BREAK = "* * *"

# By whether they switch italics, and bold.
_STARS = {(False, False): "", (True, False): "*", (False, True): "**", (True, True): "***"}
_MARKUP = re.compile(r"\\(?P<literal>[!-/:-@\[-`{-~])|\*{1,3}")
_INLINE_SPECIAL = re.compile(r"[\\*_`<]|&(?=#?\w+;)|\](?=[(\[:])|\[(?=\^)|~(?=~)")
_BLOCK_OPENER = re.compile(r"^(?:#{1,6}(?= |$)|>|[-+](?= |$)|-(?=[- ]+$))")
_LIST_NUMBER = re.compile(r"^(\d{1,9})([.)])(?= |$)")


class Span(NamedTuple):
    """Characters `start` up to, but not including, `end`."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class StyledText:
    """Literal text in one style."""

    text: str
    italic: bool = False
    bold: bool = False


def paragraphs(text: str) -> list[Span]:
    """Return every paragraph and scene break."""
    return [Span(*line.span()) for line in re.finditer(r"\S(?:[^\n]*\S)?", text)]


def runs(paragraph: str) -> list[StyledText]:
    """Split a paragraph into literal text by style."""
    styled = groupby(_characters(paragraph), key=lambda character: character[2:])
    return [StyledText("".join(c[1] for c in group), *style) for style, group in styled]


def from_runs(styled: Iterable[StyledText]) -> str:
    """Write one paragraph. White space is collapsed, and kept outside the emphasis marks."""
    parts: list[str] = []
    italic = bold = space = False
    for run in styled:
        for token in re.findall(r"[^\S\u00a0]+|[\S\u00a0]+", run.text):
            if token.isspace() and "\u00a0" not in token:
                space = bool(parts)
                continue
            closing = _STARS[italic and not run.italic, bold and not run.bold]
            opening = _STARS[run.italic and not italic, run.bold and not bold]
            parts.append(f"{closing} {opening}" if space else closing + opening)
            parts.append(_INLINE_SPECIAL.sub(r"\\\g<0>", token))
            italic, bold, space = run.italic, run.bold, False
    line = ("".join(parts) + _STARS[italic, bold]).strip()
    return _LIST_NUMBER.sub(r"\1\\\2", _BLOCK_OPENER.sub(r"\\\g<0>", line))


def plain(text: str) -> str:
    """Return any stretch of a chapter as a reader sees it, less emphasis and scene breaks."""
    lines = (span.of(text) for span in paragraphs(text))
    prose = (line for line in lines if line != SCENE_BREAK)
    return "\n\n".join(_MARKUP.sub(lambda mark: mark["literal"] or "", line) for line in prose)


def plain_positions(paragraph: str) -> tuple[str, list[int]]:
    """Return a paragraph without markup, and where each of its characters begins in the source."""
    characters = list(_characters(paragraph))
    return "".join(c[1] for c in characters), [c[0] for c in characters]


def emphasised_positions(paragraph: str) -> set[int]:
    """Return where each italic or bold character begins in the source."""
    return {position for position, _, italic, bold in _characters(paragraph) if italic or bold}


def count_words(text: str) -> int:
    return len(COMPOUND_WORD.findall(plain(text)))


def _characters(paragraph: str) -> Iterator[tuple[int, str, bool, bool]]:
    italic = bold = False
    position = 0
    for mark in [*_MARKUP.finditer(paragraph), None]:
        for index in range(position, mark.start() if mark else len(paragraph)):
            yield index, paragraph[index], italic, bold
        if mark is None:
            return
        if mark["literal"]:
            yield mark.start(), mark["literal"], italic, bold
        else:
            italic ^= len(mark[0]) != 2
            bold ^= len(mark[0]) != 1
        position = mark.end()


def prose_html(markdown: str) -> str:
    return "".join(paragraph_html(span.of(markdown)) for span in paragraphs(markdown))


def paragraph_html(markdown: str, marked: Sequence[Span] = ()) -> str:
    if markdown == SCENE_BREAK:
        return f'<p class="break">{SCENE_BREAK}</p>'
    shown, positions = [], iter(plain_positions(markdown)[1] if marked else ())

    def is_marked(_: str) -> bool:
        position = next(positions)
        return any(span.start <= position < span.end for span in marked)

    for run in runs(markdown):
        parts = groupby(run.text, is_marked) if marked else [(False, iter(run.text))]
        texts = ((is_mark, escape("".join(letters))) for is_mark, letters in parts)
        html = "".join(f"<mark>{part}</mark>" if is_mark else part for is_mark, part in texts)
        html = f"<em>{html}</em>" if run.italic else html
        shown.append(f"<strong>{html}</strong>" if run.bold else html)
    return f"<p>{''.join(shown)}</p>"


# The arrows --> and <-- are no dashes. Captions put a word joiner before the ">".
_TYPED_DASH = re.compile(r"(?<![-<])-{2,}(?!-|\u2060?>)")
_WITH_SPACED_EN_DASH = {"cs", "da", "de", "fi", "hu", "nb", "nl", "no", "pl", "sk", "sl", "sv"}
_BEFORE_A_DASH = re.compile(r"[\w.,;:!?…)]|(?<=\S)[“”\"’]")
_AFTER_A_DASH = re.compile(r"[\w„‚(]")


def with_dashes(text: str, language: str) -> str:
    """Replace each `--` and `---` by the language's dash."""
    return _TYPED_DASH.sub(lambda typed: _dash(typed, language), text)


def _dash(typed: re.Match[str], language: str) -> str:
    text, (start, end) = typed.string, typed.span()
    if len(typed[0]) > 3:  # stands for letters left out, as in "Mr. D----"
        return "——"
    if text[start - 1 : start].isdigit() and text[end : end + 1].isdigit():
        return "–"
    if language not in _WITH_SPACED_EN_DASH:
        return "—"
    before = " " if start and _BEFORE_A_DASH.match(text, start - 1) else ""
    after = " " if _AFTER_A_DASH.match(text, end) else ""
    return f"{before}–{after}"
