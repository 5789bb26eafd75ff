"""A manuscript as it was read: its chapters, and what was left out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ManuscriptChapter:
    title: str
    """Plain text, with the author's own numbering if there is one: `Chapter IV. The Fog`."""
    text: str
    """Without the heading, in the Markdown of `inkreel.text.markup`."""


@dataclass(frozen=True)
class Skipped:
    what: str
    words: int
    excerpt: str = ""


@dataclass(frozen=True)
class Manuscript:
    title: str
    language: str
    chapters: tuple[ManuscriptChapter, ...]
    author: str = ""
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    series: str = ""
    cover: bytes | None = None
    has_title: bool = True
    """False if the title was made from the file's name."""
    counted_titles: frozenset[str] = frozenset()
    """The titles, such as `Chapter 3`, that chapters with no heading got from their place."""
