"""What every format is read into: paragraphs with their looks, before chapters are known."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from inkreel.manuscripts.manuscript import Skipped
from inkreel.prose.markup import Run

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_INVISIBLE = re.compile(
    "\xad\n?|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b\u2060\ufeff\ufffc\ufffe\uffff\ud800-\udfff]"
)
_LIGATURES = re.compile("[\ufb00-\ufb06]")
_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’“‘»«›‹)\]*_\s]*$|[\"”“»«’'][*_]*$")
_ORNAMENT = re.compile(r"[-~=*\s]*(?:o ?[0O] ?o|[xX](?: ?[xX]){2,}(?<!XXX)|ooo)[-~=*\s]*")
_EXCERPT_CHARACTERS = 80


class Role(Enum):
    TEXT = auto()
    BREAK = auto()
    TITLE = auto()
    """Styled as the title of the book."""


class Look(NamedTuple):
    """How a paragraph stands out from the body, apart from its emphasis."""

    size: float = 0
    """In a unit of the format's own; 0 for the size of the body or less."""
    new_page: bool = False
    centred: bool = False
    underlined: bool = False
    """From end to end, and no sentence: an underlined sentence is only in italics."""


@dataclass(frozen=True, eq=False)
class Block:
    """A paragraph. A line break within it is a newline in its runs."""

    runs: tuple[Run, ...] = ()
    level: int = 0
    """From 1 down where the format declares a heading, else 0."""
    role: Role = Role.TEXT
    look: Look = field(default_factory=Look)
    gap: int = 0
    """Empty lines or paragraphs above."""
    listed_as: str = ""
    """What the book's own table of contents calls the section that begins here."""
    opens_file: bool = False

    @cached_property
    def lines(self) -> list[str]:
        lines = "".join(run.text for run in self.runs).split("\n")
        return [" ".join(line.split()) for line in lines if line.strip()]

    @cached_property
    def text(self) -> str:
        return " ".join(self.lines)

    @cached_property
    def words(self) -> int:
        return len(self.text.split())

    @property
    def bold(self) -> bool:
        return bool(self.runs) and all(run.bold for run in self.runs if run.text.strip())

    @property
    def italic(self) -> bool:
        return bool(self.runs) and all(run.italic for run in self.runs if _WORD.search(run.text))


@dataclass
class Draft:
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    author: str = ""
    spare_title: str = ""
    spare_author: str = ""
    """From a file's properties, which are often stale: used only if the text shows none."""
    name: str = ""
    """Of the file or folder, made readable."""
    series: str = ""
    language: str = ""
    cover: bytes | None = None
    verbatim: bool = False
    """Exported by Inkreel: every heading is a chapter, and all else is its text."""
    counted_titles: set[str] = field(default_factory=set)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def skip(self, what: str, text: str | Iterable[Block]) -> None:
        """Record something that is left out. Parts of the same name are counted together."""
        if not isinstance(text, str):
            text = " ".join(block.text for block in text)
        if text.strip():
            self.left_out.setdefault(what, []).append(text)

    def skip_unread(self, what: str) -> None:
        """Record something whose words cannot be counted."""
        self.left_out.setdefault(what, [])

    def skipped(self) -> tuple[Skipped, ...]:
        texts = {what: " ".join(" ".join(parts).split()) for what, parts in self.left_out.items()}
        return tuple(
            Skipped(what, len(_WORD.findall(text)), excerpt(text)) for what, text in texts.items()
        )


def excerpt(text: str) -> str:
    if len(text) <= _EXCERPT_CHARACTERS:
        return text
    return text[:_EXCERPT_CHARACTERS].rsplit(" ", 1)[0] + "…"


def clean(text: str) -> str:
    """Compose accents, part ligatures, and drop soft hyphens and other invisible characters."""
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _COLOUR_CODE.sub("", text)))


def raised(text: str) -> str:
    """Keep a superscript number apart from its word, be it a power or the mark of a note."""
    return (
        text.translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
        if text.strip().isdigit()
        else text
    )


def merged(runs: Iterable[Run]) -> tuple[Run, ...]:
    """Join neighbours of one style, so that no word is cut where its style does not change."""
    styled = groupby((run for run in runs if run.text), lambda run: (run.italic, run.bold))
    return tuple(Run("".join(run.text for run in group), *style) for style, group in styled)


def cleaned(runs: Iterable[Run]) -> tuple[Run, ...]:
    return merged(replace(run, text=clean(run.text)) for run in merged(runs))


def fold(text: str) -> str:
    """Return the words alone, in lower case and without accents, for comparing."""
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(re.findall(r"[^\W_]+", bare))


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-12:]))


def is_scene_break(text: str) -> bool:
    """Say whether a line is an ornament. Dots, question marks and emoji alone are speech."""
    text = text.strip()
    if not text or len(text) > 200:
        return False
    return bool(_ORNAMENT.fullmatch(text)) or not re.search(
        r"[^\W_]|[?!…\"'“”„‘’,;()$%€£\U0001f300-\U0001faff]|^[-–— ]*\.[. ]*$", text
    )


def split_at(runs: Iterable[Run], separator: re.Pattern[str]) -> list[tuple[Run, ...]]:
    """Cut styled text wherever `separator` matches, whatever runs it lies across."""
    runs = tuple(runs)
    cuts = [found.span() for found in separator.finditer("".join(run.text for run in runs))]
    pieces: list[list[Run]] = [[]]
    position = resume = cut = 0
    for run in runs:
        end = position + len(run.text)
        while cut < len(cuts) and cuts[cut][0] < end:
            kept = run.text[max(resume - position, 0) : cuts[cut][0] - position]
            pieces[-1].append(replace(run, text=kept))
            pieces.append([])
            resume = cuts[cut][1]
            cut += 1
        pieces[-1].append(replace(run, text=run.text[max(resume - position, 0) :]))
        position = end
    return [merged(piece) for piece in pieces]


def without(block: Block, unwanted: re.Pattern[str]) -> Block:
    pieces = split_at(block.runs, unwanted)
    return replace(block, runs=merged(run for piece in pieces for run in piece))
