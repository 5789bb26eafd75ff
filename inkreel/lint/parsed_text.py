"""A chapter as the rules read it: without markup, and with its speech marked off."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

from inkreel.text.markup import Span, paragraphs, plain_positions
from inkreel.text.sentences import split_sentences
from inkreel.text.words import COMPOUND_WORD

SPOKEN = '"'
# A few lines are too few to have a rate: one slip in them would be a high one.
_MIN_WORDS = 400
_NO_PROSE = re.compile(r"#{1,6} |[\W_]+$")
_UNUSUAL = re.compile(r"[*\\\u0300-\u036f\xad\u200b\ufeff]|\s\s")
_PLAIN_MARKS = str.maketrans("’\u00a0\u202f\t\r", "'    ")
_LONG_STRETCH = re.compile(r"([^\n]{1500}[^\n.!?]{0,1500}[.!?]) ")
# Speech that goes on in the next paragraph has no closing mark. A single quote may also be an
# apostrophe, so it needs a closing mark unless it opens the paragraph.
_QUOTED = re.compile(
    r"""(?<!\w)(?:
        „[^“”"]*[“”"]? | ,,(?=\w)[^“”"]*[“”"]? | ["“”](?![ ])[^"”]*["”]? | «[^»]*»? | »[^«]*«?
        | ‚[^‘’']*[‘’']
        | (?:^['‘](?=[^\W\d])|['‘](?=[^\W\da-z])|(?<=,[ ])['‘](?=\w))
          .*?(?:(?<=[^\w\s])['’](?!\w)|(?<=[^s])(?<!in)['’](?!\w)|$)
    )""",
    re.VERBOSE,
)
_OPENING_DASH = re.compile(r"[—–―]|--?(?= )")
_TURN = re.compile(r"(?<=[,.!?…]) ?[—–―-] | [—–―](?=[^\W\d])| [—–―] (?=[a-zřš]\w+l[aiy]?\b)")


class ParsedText:
    def __init__(self, source: str, language: str) -> None:
        self.language = language
        self._positions: list[int] = []
        lines, narrated_lines = [], []
        for paragraph in paragraphs(source):
            line = paragraph.of(source)
            line, positions = ("", []) if _NO_PROSE.match(line) else _without_markup(line)
            self._positions += [paragraph.start + position for position in positions]
            self._positions.append(paragraph.end)
            lines.append(line.translate(_PLAIN_MARKS) + "\n")
            narrated_lines.append(_without_speech(line).translate(_PLAIN_MARKS) + "\n")
        self.text = "".join(lines)
        """One line a paragraph, and an empty line for a heading or scene break."""
        self.lower = _lower(self.text)
        self.narration = _lower("".join(narrated_lines))
        """The text in lower case, with every character of speech made `SPOKEN`."""
        self.words = len(COMPOUND_WORD.findall(self.text))
        self.thousands = max(self.words, _MIN_WORDS) / 1000

    def is_spoken(self, position: int) -> bool:
        return self.narration[position] == SPOKEN

    def in_source(self, start: int, end: int) -> Span:
        return Span(self._positions[start], self._positions[end - 1] + 1)

    @cached_property
    def sentences(self) -> list[Span]:
        # Splitting costs the square of a paragraph's length, so a huge one goes in pieces.
        text = _LONG_STRETCH.sub("\\1\n", self.text.replace("*", "_").replace("\\", "_"))
        return [sentence.span for sentence in split_sentences(text, self.language)]

    @cached_property
    def narrated_runs(self) -> list[list[Span]]:
        """The sentences of narration, in runs that no speech or scene break interrupts."""
        runs: list[list[Span]] = [[]]
        for sentence in self.sentences:
            is_spoken = SPOKEN in sentence.of(self.narration)
            if is_spoken or self.text.endswith("\n\n", 0, sentence.start):
                runs.append([])
            if not is_spoken:
                runs[-1].append(sentence)
        return [run for run in runs if run]


def _without_markup(line: str) -> tuple[str, list[int]]:
    if not _UNUSUAL.search(line):
        return line, list(range(len(line)))
    characters: list[str] = []
    positions = []
    for character, position in zip(*plain_positions(line), strict=True):
        if unicodedata.combining(character) and characters:
            characters[-1] = unicodedata.normalize("NFC", characters[-1] + character)[0]
        elif character.isspace() and (not characters or characters[-1].isspace()):
            continue
        elif character not in "\xad\u200b\ufeff":
            characters.append(character)
            positions.append(position)
    return "".join(characters), positions


def _without_speech(line: str) -> str:
    parts, done = [], 0
    for start, end in speeches(line):
        parts += [line[done:start], SPOKEN * (end - start)]
        done = end
    return "".join(parts) + line[done:]


def _lower(text: str) -> str:
    # The Turkish İ is the one capital that grows longer when made small.
    return text.replace("İ", "i").lower()


def speeches(paragraph: str) -> Iterator[Span]:
    """Yield the direct speech of a paragraph without markup, with its quotes or dashes."""
    if not _OPENING_DASH.match(paragraph):
        yield from (Span(*found.span()) for found in _QUOTED.finditer(paragraph))
        return
    turns = [0, *(turn.end() for turn in _TURN.finditer(paragraph, 2)), len(paragraph)]
    yield from map(Span, turns[::2], turns[1::2])
