"""What every format is read into: paragraphs, with the evidence of what each one is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from inkreel.manuscripts.labels import Label, read_label
from inkreel.manuscripts.lines import clean, ends_sentence, excerpt
from inkreel.manuscripts.manuscript import Skipped
from inkreel.text.markup import StyledText
from inkreel.text.words import COMPOUND_WORD, WORD


class BlockRole(Enum):
    TEXT = auto()
    BREAK = auto()
    TITLE = auto()
    """Styled as the title of the book."""
    ROW = auto()
    """A table's row. It is no heading and no page number, whatever it says."""


class Look(NamedTuple):
    """How a paragraph stands out from the body, apart from its emphasis."""

    size: float = 0
    """In a unit of the format's own; 0 for the size of the body or less."""
    new_page: bool = False
    centred: bool = False
    underlined: bool = False
    """Underlined from end to end, and not a sentence, which would only count as italics."""


@dataclass(frozen=True, eq=False)
class Block:
    """A paragraph. A line break within it is a newline in its runs."""

    runs: tuple[StyledText, ...] = ()
    level: int = 0
    """From 1 down where the format declares a heading, else 0."""
    role: BlockRole = BlockRole.TEXT
    look: Look = field(default_factory=Look)
    gap: int = 0
    """Empty lines or paragraphs above."""
    listed_as: str = ""
    """What the book's contents, or a file's name, call the section that begins here."""
    opens_file: bool = False
    quoted: bool = False
    """Set in from the margin, as a block quotation is."""
    linked: bool = False
    """Whether most of its text is a link."""
    ornament: str = ""
    """What a scene break was typed as."""

    @cached_property
    def raw(self) -> str:
        return "".join(run.text for run in self.runs)

    @cached_property
    def lines(self) -> list[str]:
        return [" ".join(line.split()) for line in self.raw.split("\n") if line.strip()]

    @cached_property
    def text(self) -> str:
        return " ".join(self.lines)

    @cached_property
    def words(self) -> int:
        return len(self.text.split())

    @cached_property
    def label(self) -> Label:
        return Label() if self.role is BlockRole.ROW else read_label(self.raw.strip())

    @cached_property
    def is_prose(self) -> bool:
        """Say whether it is a sentence, or too long for a title."""
        return not self.level and (self.words > 14 or ends_sentence(self.text))

    @property
    def is_title(self) -> bool:
        return self.role is BlockRole.TITLE

    @property
    def is_body_text(self) -> bool:
        return self.role is BlockRole.TEXT and not self.level

    @property
    def stands_out(self) -> bool:
        return self.bold or any(self.look) or self.text.isupper()

    @property
    def bold(self) -> bool:
        return bool(self.runs) and all(run.bold for run in self.runs if run.text.strip())

    @property
    def italic(self) -> bool:
        return bool(self.runs) and all(run.italic for run in self.runs if WORD.search(run.text))


@dataclass(frozen=True)
class Aside:
    """Evidence that a paragraph is no part of the story."""

    index: int
    what: str
    """The name under which it is reported to the author."""
    part: re.Pattern[str] | None = None
    """Where only a part of the paragraph is meant."""


@dataclass
class ParsedFile:
    blocks: list[Block] = field(default_factory=list)
    source: list[str] = field(default_factory=list)
    """All the text in the file, gathered apart from `blocks`, to check that no word is lost."""
    title: str = ""
    author: str = ""
    spare_title: str = ""
    spare_author: str = ""
    """From a file's properties, which are often stale: used only if the text shows none."""
    name: str = ""
    """The name of the file or folder, made readable."""
    series: str = ""
    language: str = ""
    cover: bytes | None = None
    verbatim: bool = False
    """Exported by Inkreel: every heading is a chapter, and all else is its text."""
    counted_titles: set[str] = field(default_factory=set)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def leave_out(self, asides: Iterable[Aside]) -> None:
        """Remove the asides from the blocks, and record them as left out."""
        blocks: dict[int, Block] = dict(enumerate(self.blocks))
        for aside in sorted(asides, key=lambda aside: aside.index):
            if not (block := blocks.pop(aside.index, None)):
                continue
            if not aside.part:
                self.skip(aside.what, [block])
                continue
            self.skip(aside.what, " ".join(found[0] for found in aside.part.finditer(block.raw)))
            pieces = split_at(block.runs, aside.part)
            rest = replace(block, runs=merge_runs(run for piece in pieces for run in piece))
            if rest.text:
                blocks[aside.index] = rest
        # A file's start passes to the first of its blocks that stays.
        opens_file, remaining = False, []
        for index, original in enumerate(self.blocks):
            opens_file |= original.opens_file
            if block := blocks.get(index):
                if opens_file and not block.opens_file:
                    block = replace(block, opens_file=True)
                remaining.append(block)
                opens_file = False
        self.blocks = remaining

    def skip(self, what: str, text: str | Iterable[Block]) -> None:
        """Record something that is left out. Parts of the same name are counted together."""
        parts = [text] if isinstance(text, str) else [block.raw or block.ornament for block in text]
        for part in filter(WORD.search, parts):
            self.left_out.setdefault(what, []).append(part)

    def skip_unread(self, what: str) -> None:
        """Record something whose words cannot be counted."""
        self.left_out.setdefault(what, [])

    def skipped(self) -> tuple[Skipped, ...]:
        texts = {what: " ".join(" ".join(parts).split()) for what, parts in self.left_out.items()}
        return tuple(
            Skipped(what, len(COMPOUND_WORD.findall(text)), excerpt(text))
            for what, text in texts.items()
        )


def words_in(blocks: Iterable[Block]) -> int:
    return sum(block.words for block in blocks)


def superscript(text: str) -> str:
    """Return a number in superscript digits, to keep a power or a note's mark off its word."""
    digits = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
    return text.translate(digits) if text.strip().isdigit() else text


def merge_runs(runs: Iterable[StyledText]) -> tuple[StyledText, ...]:
    """Join neighbours of one style, so that no word is cut where its style does not change."""
    styled = groupby((run for run in runs if run.text), lambda run: (run.italic, run.bold))
    return tuple(StyledText("".join(run.text for run in group), *style) for style, group in styled)


def clean_runs(runs: Iterable[StyledText]) -> tuple[StyledText, ...]:
    return merge_runs(replace(run, text=clean(run.text)) for run in merge_runs(runs))


def split_at(
    runs: Iterable[StyledText], separator: re.Pattern[str]
) -> list[tuple[StyledText, ...]]:
    """Cut styled text wherever `separator` matches, whatever runs it lies across."""
    runs = tuple(runs)
    cuts = [found.span() for found in separator.finditer("".join(run.text for run in runs))]
    pieces: list[list[StyledText]] = [[]]
    position = resume = cut = 0
    for run in runs:
        end = position + len(run.text)
        while cut < len(cuts) and cuts[cut][0] < end:
            before = run.text[max(resume - position, 0) : cuts[cut][0] - position]
            pieces[-1].append(replace(run, text=before))
            pieces.append([])
            resume = cuts[cut][1]
            cut += 1
        pieces[-1].append(replace(run, text=run.text[max(resume - position, 0) :]))
        position = end
    return [merge_runs(piece) for piece in pieces]
