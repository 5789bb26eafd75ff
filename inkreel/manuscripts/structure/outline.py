"""Deciding what each heading is: a part, a chapter, a subheading, or front or back matter."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise

from inkreel.manuscripts.labels import Label, LabelKind
from inkreel.manuscripts.lines import fold
from inkreel.manuscripts.parsed_file import Block, words_in
from inkreel.manuscripts.structure.front_matter import story_span
from inkreel.manuscripts.structure.headings import find_headings

_EPIGRAPH_WORDS = 60
_BRIEF_MATTER_WORDS = 150


class Rank(Enum):
    OPENING = auto()
    """What stands before the first heading."""
    BOOK_TITLE = auto()
    PART = auto()
    CHAPTER = auto()
    MATTER = auto()
    SUBHEADING = auto()


@dataclass
class OutlineSection:
    title: str
    rank: Rank
    body: list[Block] = field(default_factory=list)
    label: Label = field(default_factory=Label)
    level: int = 0
    lines: list[Block] = field(default_factory=list)
    """The blocks of its heading."""
    children: list["OutlineSection"] = field(default_factory=list)
    names_book: bool = False

    @property
    def kind(self) -> LabelKind:
        return self.label.kind

    @property
    def listed_as(self) -> str:
        return self.lines[0].listed_as if self.lines else ""

    @property
    def prose_words(self) -> int:
        return sum(block.words for block in self.body if block.is_prose)


def outline(blocks: list[Block], book_title: str) -> list[OutlineSection]:
    """Cut the blocks into sections. Subheadings stay in the bodies, as blocks with a level."""
    headings = find_headings(blocks)
    starts = [heading.start for heading in headings] + [len(blocks)]
    opening = OutlineSection("", Rank.OPENING, blocks[: starts[0]])
    sections = [
        OutlineSection(
            h.title, Rank.CHAPTER, blocks[h.end : end], h.label, h.level, blocks[h.start : h.end]
        )
        for h, end in zip(headings, starts[1:], strict=True)
    ]
    _find_title_page(sections, opening, book_title)
    _assign_ranks(_nest([section for section in sections if section.rank is Rank.CHAPTER]))
    _find_matter(sections)
    result = [opening]
    for section in sections:
        if section.rank is Rank.SUBHEADING:
            result[-1].body += [replace(line, level=section.level) for line in section.lines]
            result[-1].body += section.body
        else:
            result.append(section)
    return result


def _find_title_page(
    sections: list[OutlineSection], opening: OutlineSection, book_title: str
) -> None:
    """Mark the heading that names the book: it comes first, and is unlike the chapters' own."""
    story = [section for section in sections if section.kind is not LabelKind.MATTER]
    if len(story) < 2 or story[0].kind is not LabelKind.PLAIN:
        return
    first, rest = story[0], story[1:]
    known = fold(first.title) == fold(book_title)
    has_title = any(block.is_title for block in opening.body)
    if not known and (has_title or opening.prose_words > _EPIGRAPH_WORDS):
        return
    peers = [s for s in rest if 0 < s.level <= first.level and s.kind is LabelKind.PLAIN]
    labelled = any(s.kind.heads_story for s in rest)
    above_all = all(s.level > first.level or not s.level for s in rest)
    start, end = story_span(first.body)
    own_words = words_in(first.body[start:end])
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
            parent = 0 < section.level < following.level or following.kind is LabelKind.NUMBER
            by_line = fold(section.title).startswith(("by ", "napsal"))
            is_subtitle = by_line or not (section.prose_words or parent)
            if section.kind is not LabelKind.PLAIN or not section.level or not is_subtitle:
                break
            section.rank = Rank.SUBHEADING


def _nest(sections: list[OutlineSection]) -> list[OutlineSection]:
    """Hang each section under the last one of a higher level, and return those at the top."""
    top: list[OutlineSection] = []
    path: list[OutlineSection] = []
    for section in sections:
        while path and not _holds(path[-1], section):
            path.pop()
        siblings = path[-1].children if path else top
        siblings.append(section)
        if section.level or not path or path[-1].kind is not LabelKind.CHAPTER:
            path.append(section)
    return top


def _holds(outer: OutlineSection, inner: OutlineSection) -> bool:
    if outer.kind is LabelKind.MATTER:
        is_deeper = 0 < outer.level < inner.level
        return is_deeper and inner.kind is LabelKind.PLAIN and outer.prose_words > 0
    if inner.kind is LabelKind.CHAPTER and outer.kind in (LabelKind.CHAPTER, LabelKind.NAMED):
        return False
    if not inner.level:
        unlabelled = outer.kind is LabelKind.PLAIN and outer.level > 0 and not outer.prose_words
        if inner.kind is LabelKind.PART:
            return outer.kind is LabelKind.CHAPTER and outer.level > 0 and inner.prose_words > 0
        return outer.kind is LabelKind.PART or (unlabelled and inner.kind is not LabelKind.MATTER)
    if outer.kind is LabelKind.PART and inner.kind not in (LabelKind.PART, LabelKind.MATTER):
        return outer.level <= inner.level
    return 0 < outer.level < inner.level


def _assign_ranks(siblings: list[OutlineSection]) -> None:
    """Mark as parts the sections labelled so, and rows of sections that only hold others."""
    pending = [siblings]
    while pending:
        row = pending.pop()
        unlabelled = [s for s in row if s.kind in (LabelKind.PLAIN, LabelKind.NUMBER)]
        holders = [s for s in unlabelled if s.children and not _has_own_text(s)]
        one_holds_several = any(len(s.children) > 1 for s in holders)
        all_hold = one_holds_several and len(holders) > 0.7 * len(unlabelled)
        for section in row:
            kinds = {child.kind for child in section.children}
            if section.kind is LabelKind.PART:
                is_part = not section.prose_words or not all(kind.is_extra for kind in kinds)
            elif section.kind in (LabelKind.PLAIN, LabelKind.NUMBER):
                is_part = LabelKind.CHAPTER in kinds or (all_hold and bool(kinds))
                is_part = is_part or _holds_stories(section)
            else:
                # A prologue styled a level above the chapters seems to hold them all.
                is_parent = section.kind is LabelKind.NAMED and bool(kinds)
                is_part = is_parent and all(s.kind.is_extra for s in row)
            if is_part:
                section.rank = Rank.PART
            if is_part or section.kind is LabelKind.PART:
                pending.append(section.children)
            else:
                _demote(section.children)


def _holds_stories(section: OutlineSection) -> bool:
    """Say whether a section that has text of its own is still only the preface to its children."""
    children = section.children
    if not children or any(child.label.is_bare_number for child in children):
        return False
    are_files = all(child.listed_as and child.lines[0].opens_file for child in children)
    return are_files or section.label.word == "section"


def _has_own_text(section: OutlineSection) -> bool:
    below = max(child.prose_words for child in section.children)
    return section.prose_words > max(min(_EPIGRAPH_WORDS, below / 2), below / 4)


def _demote(sections: list[OutlineSection]) -> None:
    for section in sections:
        section.rank = Rank.SUBHEADING
        _demote(section.children)


def _find_matter(sections: list[OutlineSection]) -> None:
    """Decide on each heading that is worded like front or back matter.

    Between chapters, `Dedication` is a chapter's title, and a plain `Notes` a line of text.
    """
    story = [
        index
        for index, section in enumerate(sections)
        if section.rank in (Rank.CHAPTER, Rank.PART) and section.kind is not LabelKind.MATTER
    ]
    for index, section in enumerate(sections):
        if section.kind is not LabelKind.MATTER:
            continue
        label, (start, end) = section.label, story_span(section.body)
        is_after_start = bool(story) and index > story[0]
        is_between = is_after_start and index < story[-1]
        is_sure = label.is_never_story or label.is_essay
        is_line = not section.level and (is_between or (is_after_start and not is_sure))
        is_in_chapter = is_line or section.rank is Rank.SUBHEADING
        if label.is_never_story:
            is_notes = re.search("notes?$|^poznamk|^slovo|^vysvetlivky", label.word)
            is_matter = not is_between or (not is_in_chapter and (is_notes or start == end))
        else:
            needed = 1 if label.is_essay else _BRIEF_MATTER_WORDS
            is_brief = words_in(section.body[start:end]) < needed
            is_matter = is_brief and not is_between and not is_in_chapter
        if is_matter or (label.is_never_story and not section.body):
            section.rank = Rank.MATTER
        elif is_line:
            section.rank = Rank.SUBHEADING
