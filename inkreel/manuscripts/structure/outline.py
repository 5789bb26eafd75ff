"""Deciding what each heading is: a part, a chapter, a subheading, or front or back matter."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise

from inkreel.manuscripts.draft import Block, Role, fold
from inkreel.manuscripts.labels import Kind, is_never_story
from inkreel.manuscripts.structure.headings import (
    Heading,
    declared_and_worded,
    is_prose,
    with_titles,
)
from inkreel.manuscripts.structure.series import with_series
from inkreel.manuscripts.structure.title_page import story_span

_EPIGRAPH_WORDS = 60


class Rank(Enum):
    OPENING = auto()
    """What stands before the first heading."""
    BOOK_TITLE = auto()
    PART = auto()
    CHAPTER = auto()
    MATTER = auto()
    SUBHEADING = auto()


@dataclass
class Section:
    heading: Heading | None
    rank: Rank
    body: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)
    names_book: bool = False

    @property
    def kind(self) -> Kind:
        return self.heading.kind if self.heading else Kind.PLAIN

    @property
    def title(self) -> str:
        return self.heading.title if self.heading else ""

    @property
    def level(self) -> int:
        return self.heading.level if self.heading else 0

    @property
    def prose_words(self) -> int:
        return sum(block.words for block in self.body if is_prose(block))


def outline(blocks: list[Block], book_title: str) -> list[Section]:
    """Cut the blocks into sections. Subheadings stay in the bodies, as blocks with a level."""
    headings = with_titles(with_series(declared_and_worded(blocks), blocks), blocks)
    starts = [heading.start for heading in headings] + [len(blocks)]
    opening = Section(None, Rank.OPENING, blocks[: starts[0]])
    sections = [
        Section(heading, Rank.CHAPTER, blocks[heading.end : end])
        for heading, end in zip(headings, starts[1:], strict=True)
    ]
    _find_title_page(sections, opening, book_title)
    _rank(_nest([section for section in sections if section.rank is Rank.CHAPTER]))
    _find_matter(sections)
    merged = [opening]
    for section in sections:
        if section.rank is Rank.SUBHEADING and section.heading:
            lines = blocks[section.heading.start : section.heading.end]
            merged[-1].body += [replace(line, level=section.level) for line in lines] + section.body
        else:
            merged.append(section)
    return merged


def _find_title_page(sections: list[Section], opening: Section, book_title: str) -> None:
    """Mark the heading that names the book: it comes first, and is unlike the chapters' own."""
    story = [section for section in sections if section.kind is not Kind.MATTER]
    if len(story) < 2 or story[0].kind is not Kind.PLAIN:
        return
    first, rest = story[0], story[1:]
    known = fold(first.title) == fold(book_title)
    if not known and (opening.prose_words > _EPIGRAPH_WORDS or _has_title(opening)):
        return
    peers = [s for s in rest if 0 < s.level <= first.level and s.kind is Kind.PLAIN]
    labelled = any(s.kind in (Kind.CHAPTER, Kind.PART, Kind.NUMBER, Kind.NAMED) for s in rest)
    above_all = all(s.level > first.level or not s.level for s in rest)
    start, end = story_span(first.body)
    own_words = sum(block.words for block in first.body[start:end])
    bare = not own_words and not 0 < first.level < rest[0].level
    if not first.level and (own_words or any(block.text for block in opening.body)):
        return
    brief = own_words < min(_EPIGRAPH_WORDS, max(s.prose_words for s in rest) / 2)
    first.names_book = above_all or bare or (brief and (known or (labelled and not peers)))
    # With text of its own and one subheading, it is the book's only chapter as well.
    if first.names_book and (brief or bare or labelled or len(rest) > 1):
        first.rank = Rank.BOOK_TITLE
        for section, following in pairwise(rest):
            # A subtitle or a by-line is often styled as a heading too.
            parent = 0 < section.level < following.level or following.kind is Kind.NUMBER
            by_line = fold(section.title).startswith(("by ", "napsal"))
            if (
                section.kind is not Kind.PLAIN
                or not section.level
                or not (by_line or not (section.prose_words or parent))
            ):
                break
            section.rank = Rank.SUBHEADING


def _has_title(opening: Section) -> bool:
    return any(block.role is Role.TITLE for block in opening.body)


def _nest(sections: list[Section]) -> list[Section]:
    """Hang each section under the last one of a higher level, and return those at the top."""
    top: list[Section] = []
    path: list[Section] = []
    for section in sections:
        while path and not _holds(path[-1], section):
            path.pop()
        (path[-1].children if path else top).append(section)
        if section.level or not path or path[-1].kind is not Kind.CHAPTER:
            path.append(section)
    return top


def _holds(outer: Section, inner: Section) -> bool:
    if outer.kind is Kind.MATTER:
        return 0 < outer.level < inner.level and inner.kind is Kind.PLAIN and outer.prose_words > 0
    if inner.kind is Kind.CHAPTER and outer.kind in (Kind.CHAPTER, Kind.NAMED):
        return False
    if not inner.level:
        unlabelled = outer.kind is Kind.PLAIN and outer.level > 0 and not outer.prose_words
        if inner.kind is Kind.PART:
            return outer.kind is Kind.CHAPTER and outer.level > 0 and inner.prose_words > 0
        return outer.kind is Kind.PART or (unlabelled and inner.kind is not Kind.MATTER)
    if outer.kind is Kind.PART and inner.kind not in (Kind.PART, Kind.MATTER):
        return outer.level <= inner.level
    return 0 < outer.level < inner.level


def _rank(siblings: list[Section]) -> None:
    """Sections are parts if their kind says so, or if all of them only hold other sections."""
    pending = [siblings]
    while pending:
        row = pending.pop()
        unlabelled = [section for section in row if section.kind in (Kind.PLAIN, Kind.NUMBER)]
        holders = [s for s in unlabelled if s.children and not _has_own_text(s)]
        all_hold = len(holders) > 0.7 * len(unlabelled) and any(
            len(s.children) > 1 for s in holders
        )
        for section in row:
            kinds = {child.kind for child in section.children}
            if section.kind is Kind.PART:
                is_part = bool(kinds - {Kind.NAMED, Kind.MATTER}) or not section.prose_words
            elif section.kind in (Kind.PLAIN, Kind.NUMBER):
                is_part = Kind.CHAPTER in kinds or (all_hold and bool(kinds))
            else:
                is_part = section.kind is Kind.NAMED and _holds_chapters(section, row)
            if is_part:
                section.rank = Rank.PART
            if is_part or section.kind is Kind.PART:
                pending.append(section.children)
            else:
                _demote(section.children)


def _has_own_text(section: Section) -> bool:
    below = max(child.prose_words for child in section.children)
    return section.prose_words > min(_EPIGRAPH_WORDS, below / 2)


def _holds_chapters(prologue: Section, row: list[Section]) -> bool:
    """A prologue styled a level above the chapters seems to hold them all."""
    return bool(prologue.children) and all(s.kind in (Kind.NAMED, Kind.MATTER) for s in row)


def _demote(sections: list[Section]) -> None:
    for section in sections:
        section.rank = Rank.SUBHEADING
        _demote(section.children)


def _find_matter(sections: list[Section]) -> None:
    """Between chapters, `Dedication` is a chapter's title, and a plain `Notes` a line of text."""
    story = [
        index
        for index, section in enumerate(sections)
        if section.rank in (Rank.CHAPTER, Rank.PART) and section.kind is not Kind.MATTER
    ]
    for index, section in enumerate(sections):
        if section.kind is not Kind.MATTER or not section.heading:
            continue
        never_story = is_never_story(section.heading.label)
        outside = not story or not story[0] < index < story[-1]
        if section.rank is Rank.SUBHEADING and not (outside and never_story):
            continue
        if outside or (never_story and (section.level or not section.body)):
            section.rank = Rank.MATTER
        elif not section.level:
            section.rank = Rank.SUBHEADING
