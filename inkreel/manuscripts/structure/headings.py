"""Finding the headings: those a format declares, and those that only their wording marks."""

import re
from dataclasses import dataclass, replace

from inkreel.manuscripts.draft import Block, Role, ends_sentence
from inkreel.manuscripts.labels import (
    Kind,
    Label,
    is_capitalised,
    is_never_story,
    is_summary,
    may_be_sentence,
    read_label,
    reads_as_title,
)

_NUMBERED = (Kind.PART, Kind.CHAPTER, Kind.NUMBER)
_FRAMED = re.compile(r"([-–—=~*#•]+) ?(\w.*?) ?\1")


@dataclass(frozen=True)
class Heading:
    start: int
    end: int
    """Blocks `start` up to, but not including, `end`."""
    title: str
    label: Label
    level: int = 0
    """As declared; 0 for one found by its wording or looks."""

    @property
    def kind(self) -> Kind:
        return self.label.kind


def heading_at(blocks: list[Block], index: int) -> Heading:
    block = blocks[index]
    title = framed[2] if (framed := _FRAMED.fullmatch(block.text[:400])) else block.text
    if len(block.lines) > 1:
        first = read_label(block.lines[0])
        if first.kind in (*_NUMBERED, Kind.NAMED) and not first.title:
            title = join_title(block.lines[0], " ".join(block.lines[1:]))
    return Heading(index, index + 1, title, read_label(title), block.level)


def join_title(number: str, title: str) -> str:
    return f"{number}{'.' if number[-1].isalnum() and title[0] not in '—–-:' else ''} {title}"


def is_prose(block: Block) -> bool:
    return not block.level and (block.words > 14 or ends_sentence(block.text))


def stands_out(block: Block) -> bool:
    return block.bold or any(block.look) or block.text.isupper()


def declared_and_worded(blocks: list[Block]) -> list[Heading]:
    """Return the declared headings, and lines such as `Chapter Two` or `Prologue`."""
    found = [
        heading
        for index, block in enumerate(blocks)
        if block.level or (block.role is Role.TEXT and len(block.text) <= 400)
        if (heading := heading_at(blocks, index)).level or _is_worded(heading, block)
    ]
    return _in_sequence(_not_mere_mentions(found, blocks))


def _is_worded(heading: Heading, block: Block) -> bool:
    label = heading.label
    if label.kind in (Kind.PLAIN, Kind.NUMBER, Kind.CONTENTS):
        return False
    if label.kind is Kind.CHAPTER:
        return not (block.text[0].islower() and ends_sentence(block.text))
    if may_be_sentence(label) or block.text[0].islower():
        return False
    if stands_out(block) or (label.kind is Kind.PART and label.notation != "words"):
        return True
    if label.kind is Kind.MATTER and not is_never_story(label):
        return reads_as_title(block.text) and (block.gap > 1 or label.word != "notes")
    return not ends_sentence(block.text) or is_capitalised(block.text) or block.gap > 1


def _not_mere_mentions(found: list[Heading], blocks: list[Block]) -> list[Heading]:
    """Where chapters have declared headings, trust an unstyled line only if it fits among them."""
    ends = [heading.start for heading in found[1:]] + [len(blocks)]
    with_text = [
        heading
        for heading, end in zip(found, ends, strict=False)
        if heading.level
        and heading.kind in (Kind.CHAPTER, Kind.NUMBER, Kind.PLAIN)
        and any(map(is_prose, blocks[heading.end : end]))
    ]
    worded = sum(not heading.level and heading.kind is Kind.CHAPTER for heading in found)
    if len(with_text) < max(2, worded):
        return found
    kept: list[Heading] = []
    last = Heading(-1, -1, "", Label(number=0), with_text[0].level)
    for heading, following in zip(found, [*found[1:], None], strict=False):
        if heading.level:
            last = heading if heading.kind in (Kind.CHAPTER, Kind.NUMBER, Kind.PLAIN) else last
        elif heading.kind is Kind.CHAPTER:
            above_title = following and following.level and following.start == heading.end
            next_up = (
                last.label.number is not None and heading.label.number == last.label.number + 1
            )
            doubled = following and following.label.number == heading.label.number
            below_title = last.end == heading.start
            if not (above_title or (next_up and not doubled)) or below_title:
                continue
            last = heading
        kept.append(heading)
    return kept


def _in_sequence(found: list[Heading]) -> list[Heading]:
    """Keep a `Chapter 2. She stopped there.` only if the numbering around it has room for it."""
    chapters = [heading for heading in found if heading.kind is Kind.CHAPTER]
    doubtful = {h.start for h in chapters if not h.level and may_be_sentence(h.label)}
    next_sure: list[int | None] = [None]
    for heading in reversed(chapters[1:]):
        next_sure.append(next_sure[-1] if heading.start in doubtful else heading.label.number)
    usual = len(doubtful) > max(len(chapters) / 2, 1)
    last = Label(number=0)
    rejected = set()
    for heading, following in zip(chapters, reversed(next_sure), strict=False):
        number = heading.label.number or 0
        if heading.start in doubtful:
            next_up = number == (last.number or 0) + 1 and number != following
            fills_gap = following is not None and following > number
            fits = next_up and (fills_gap or usual or bool(last.title))
            restarts = number == 1 and fills_gap and last.number != 1
            if not fits and not restarts and not (usual and number in (1, (last.number or 0) + 2)):
                rejected.add(heading.start)
                continue
        last = heading.label
    return [heading for heading in found if heading.start not in rejected]


def with_titles(headings: list[Heading], blocks: list[Block]) -> list[Heading]:
    """Join a number with the title on the line below it."""
    by_start = {heading.start: heading for heading in headings}
    untitled = [
        heading
        for heading in headings
        if heading.kind in (*_NUMBERED, Kind.NAMED) and not heading.label.title
    ]
    parents = _with_several_children(headings)
    grades = {h.start: _grade_of_title(h, blocks, by_start, parents) for h in untitled}
    votes = [grades[h.start] for h in untitled if h.kind in (Kind.CHAPTER, Kind.NUMBER)]
    half_titled = votes.count(3) >= max(len(votes) / 2, 1)
    needed = 3
    if len(votes) > 1 and sum(grade >= 2 for grade in votes) >= 0.6 * len(votes):
        needed = 2
    if len(votes) >= 5 and sum(grade >= 1 for grade in votes) >= 0.9 * len(votes):
        needed = 1
    joined: list[Heading] = []
    for heading in headings:
        if joined and heading.start < joined[-1].end:
            continue
        grade = grades.get(heading.start, 0)
        listed = read_label(blocks[heading.start].listed_as)
        exclaims = grade and half_titled and re.match(r"\w.*[?!]$", blocks[heading.end].text)
        if grade >= needed or exclaims or (heading.kind is Kind.PART and grade > 1):
            below = blocks[heading.end]
            heading = replace(
                heading,
                end=heading.end + 1,
                title=join_title(heading.title, below.text),
                label=replace(heading.label, title=below.text),
                level=heading.level or below.level,
            )
        elif heading.start in grades and listed.title and listed.number == heading.label.number:
            heading = replace(heading, title=blocks[heading.start].listed_as)
        joined.append(heading)
    return joined


def _with_several_children(headings: list[Heading]) -> set[int]:
    """Return the headings whose first subheading is one of a row, and so not their title."""
    return {
        heading.start
        for heading, first, second in zip(headings, headings[1:], headings[2:], strict=False)
        if heading.level and heading.level < first.level == second.level
    }


def _grade_of_title(
    heading: Heading, blocks: list[Block], by_start: dict[int, Heading], parents: set[int]
) -> int:
    """Grade the next line: 3 a title, 2 or 1 a title if other chapters have one, 0 text."""
    if heading.end + 1 >= len(blocks) or blocks[heading.end].role is Role.BREAK:
        return 0
    below = blocks[heading.end]
    text = below.text
    other = by_start.get(heading.end)
    if not text or (other and (other.kind in _NUMBERED or below.listed_as)):
        return 0
    if not other and blocks[heading.end + 1].text[:1].islower():
        return 0
    if re.fullmatch(r"(?i)(?:scene|scéna) \w+", text):
        return 0
    if heading.title.endswith(",") and is_summary(text) and below.words <= 40:
        return 3
    is_part = heading.kind is Kind.PART
    before_heading = heading.end + 1 in by_start
    if other:
        if is_part:
            return 3 if before_heading and other.kind is Kind.PLAIN else 0
        if other.level and heading.start in parents:
            return 0
        sibling = other.kind is not Kind.PLAIN and heading.level >= other.level > 0
        return 0 if sibling or (before_heading and not other.level) else 3
    if before_heading and not is_part and by_start[heading.end + 1].kind is not Kind.NUMBER:
        return 0
    if read_label(text).kind is Kind.NUMBER and not read_label(text).title:
        return 0
    set_apart = below.bold or below.look.centred or below.look.size
    if heading.level and not (set_apart or text.isupper() or is_part):
        # Under a styled heading, an unstyled line is a date or a place more often than a title.
        return 2 if reads_as_title(text, 8) and "," not in text and not below.italic else 0
    if reads_as_title(text, 40 if text.isupper() else 14) or (
        set_apart and reads_as_title(text[:-1])
    ):
        return 3
    if text.endswith((",", ":", ";")) or text[0] in "—–-":
        return 0
    if is_capitalised(text) and below.words <= 40:
        return 2 if text[0].isalnum() or text.isupper() or not ends_sentence(text[:-1]) else 1
    if not below.gap and blocks[heading.end + 1].gap and below.words <= 10:
        return 1
    return int(below.words <= 6 and text[0].isupper())
