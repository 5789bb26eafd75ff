"""Deciding which lines are headings, from the strongest evidence to the weakest.

1. A line that the format declares, or that is worded as a heading, is one.
2. A series of numbers or of like titles is, where nothing stronger divides that text.
3. Any other line is one only if the numbering around it has room for it.
"""

import re
from bisect import bisect_right
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise

from inkreel.manuscripts.labels import Label, LabelKind
from inkreel.manuscripts.lines import ends_sentence, is_capitalised, reads_as_title
from inkreel.manuscripts.parsed_file import Block, BlockRole
from inkreel.manuscripts.structure.heading_sequences import (
    Headings,
    MeasuredBlocks,
    looks_like_title,
    may_be_numbered,
    numbered_series,
    titled_series,
)
from inkreel.manuscripts.structure.titles import Heading, heading_at, is_displayed, with_titles

_NOVEL_WORDS = 20_000
_STORY = (LabelKind.CHAPTER, LabelKind.NUMBER, LabelKind.PLAIN)


def find_headings(blocks: list[Block]) -> list[Heading]:
    lines = [
        heading_at(blocks, index)
        for index, block in enumerate(blocks)
        if block.level or (block.role is BlockRole.TEXT and 0 < len(block.text) <= 400)
    ]
    headings = _sure_headings(lines, blocks)
    text = MeasuredBlocks(blocks, headings)
    headings = _merge(headings, _in_numbering(lines, headings, text))
    numbered = numbered_series(_other_lines(lines, headings), text)
    headings = _without_false_parts(headings, numbered, text)
    unnumbered = [h for h in _other_lines(lines, headings) if h.kind is not LabelKind.NUMBER]
    stories = _titles(unnumbered, headings, text)
    if _hold_sections(stories, numbered, text):
        headings = _merge(headings, stories)
    for series in numbered:
        if not _are_sections(series, numbered, headings, text):
            headings = _merge(headings, series)
    headings = _merge(headings, _in_numbering(lines, headings, text))
    headings = _merge(headings, _titles(_other_lines(lines, headings), headings, text))
    return with_titles(headings, blocks)


def _merge(headings: Headings, more: Headings) -> Headings:
    return sorted(headings + more, key=lambda heading: heading.start)


def _other_lines(lines: Headings, headings: Headings) -> Headings:
    taken = {heading.start for heading in headings}
    return [line for line in lines if line.start not in taken and len(line.title) <= 200]


def _sure_headings(lines: Headings, blocks: list[Block]) -> Headings:
    found = [line for line in lines if line.level or _is_worded(line, blocks)]
    with_prose = MeasuredBlocks(blocks, found).with_prose(found)
    styled = [heading for heading in with_prose if heading.level and heading.kind in _STORY]
    # Where chapters have declared headings, an unstyled `Chapter 4` may only mention one.
    unstyled = {
        heading.start
        for heading in found
        if heading.kind is LabelKind.CHAPTER
        and not any(b.level for b in blocks[heading.start : heading.start + 2])
    }
    doubtful = unstyled if len(styled) >= max(2, len(unstyled)) else set()
    return [heading for heading in found if heading.start not in doubtful]


def _is_worded(line: Heading, blocks: list[Block]) -> bool:
    label, block = line.label, blocks[line.start]
    if label.kind in (LabelKind.PLAIN, LabelKind.NUMBER, LabelKind.CONTENTS):
        return False
    if label.may_be_sentence or is_displayed(blocks, line.start):
        return False
    if block.text[0].islower():
        # Small capitals count as lower case.
        is_styled = line.title != block.text
        return (label.kind is LabelKind.CHAPTER or is_styled) and not ends_sentence(block.text)
    is_numbered_part = label.kind is LabelKind.PART and label.notation != "words"
    if label.kind is LabelKind.CHAPTER or is_numbered_part or block.stands_out:
        return True
    if label.kind is LabelKind.MATTER and not label.is_never_story:
        return reads_as_title(block.text) and (block.gap > 1 or label.word != "notes")
    return not ends_sentence(block.text) or is_capitalised(block.text) or block.gap > 1


def _in_numbering(lines: Headings, headings: Headings, text: MeasuredBlocks) -> Headings:
    """Return the doubtful lines that carry on the numbering of the headings around them."""
    numbered = [h for h in headings if h.kind.is_numbered_chapter and h.label.number]
    taken = {heading.start for heading in headings}
    lines = [line for line in lines if line.start not in taken]
    starts = [line.start for line in lines]
    found = []
    top, bottom = Heading(-1, 0, "", Label(number=0)), Heading(len(text.blocks), 0, "", Label())
    for last, following in pairwise([top, *numbered, bottom]):
        between = lines[bisect_right(starts, last.start) : bisect_right(starts, following.start)]
        worded = [line for line in between if line.kind is LabelKind.CHAPTER]
        after = {line.start: other.label for line, other in pairwise([*worded, following])}
        for line in between:
            if _is_misspelt(line, last, following):
                number = (last.label.number or 0) + 1
                line = replace(line, label=replace(following.label, number=number))
            elif not _fits(line, last, after.get(line.start, following.label), following, text):
                continue
            found.append(line)
            last = line
    return found


def _fits(
    line: Heading, last: Heading, after: Label, following: Heading, text: MeasuredBlocks
) -> bool:
    """Say whether a line continues the numbering from `last`.

    `after` is the label of the next line of its kind, and `following` the next sure heading.
    """
    label = line.label
    is_worded = label.kind is LabelKind.CHAPTER and not line.title[0].islower()
    if not (is_worded or (last.start >= 0 and may_be_numbered(line, text))):
        return False
    is_taken = (label.number, label.suffix) == (following.label.number, following.label.suffix)
    if is_taken or line.start == last.end > 0:
        return False
    starts_again = is_worded and label.number == 1 and last.label.number != 1
    if after.follows(label) and (starts_again or label.follows(last.label)):
        return True
    # The last of a row has no neighbour after it, so it must be written like the one before.
    if is_worded:
        is_alike = bool(last.label.title) or not label.may_be_sentence
    else:
        is_alike = label.title.isupper() and last.label.title.isupper() and not following.title
    return is_alike and last.start >= 0 and label.follows(last.label)


def _is_misspelt(line: Heading, last: Heading, following: Heading) -> bool:
    """Say whether a line stands for a missing number, and resembles it: `XXXVIX`, `Chpater 3`."""
    if line.kind is not LabelKind.PLAIN or following.label.number != (last.label.number or 0) + 2:
        return False
    usual = following.title.removesuffix(following.label.title).split()
    written = " ".join(line.title.split()[: len(usual)])
    has_stray_title = written != line.title and not following.label.title
    if has_stray_title or not reads_as_title(line.title.rstrip(".")):
        return False
    is_numeral = following.label.notation == "roman" and re.fullmatch(r"[IVXLC]+\.?", written)
    return bool(is_numeral) or SequenceMatcher(None, written, " ".join(usual)).ratio() >= 0.6


def _chapters_among(headings: Headings, text: MeasuredBlocks) -> set[int]:
    """Return the starts of the headings that are chapters already: a book's title is not."""
    chapters = [heading for heading in headings if heading.kind.is_numbered_chapter]
    titled = [heading for heading in text.with_prose(headings) if heading.kind is LabelKind.PLAIN]
    return {heading.start for heading in chapters + titled} if chapters or titled[1:] else set()


def _without_false_parts(
    headings: Headings, numbered: list[Headings], text: MeasuredBlocks
) -> Headings:
    """Drop headings such as `Phase 2`, unless one so worded stands right above a chapter."""
    chapters = [h for h in headings if h.kind in _STORY] + [h for s in numbered for h in s]
    openings = {text.prose_before[chapter.start] for chapter in chapters}
    first = min((chapter.start for chapter in chapters), default=0)
    unstyled = [h for h in headings if h.kind is LabelKind.PART and not h.level]
    parts = {h: (h.label.word, h.label.notation) for h in unstyled}
    used = {parts[h] for h in parts if h.start < first or text.prose_before[h.end] in openings}
    return [h for h in headings if len(chapters) < 2 or h not in parts or parts[h] in used]


def _hold_sections(titles: Headings, numbered: list[Headings], text: MeasuredBlocks) -> bool:
    """Say whether titles head stories, some of them with numbered sections and some without."""
    starts = [title.start for title in titles]
    is_each_within_one = all(
        0 < bisect_right(starts, series[0].start) == bisect_right(starts, series[-1].start)
        and not series[0].label.title
        for series in numbered
    )
    openings = {text.prose_before[series[0].start] for series in numbered}
    has_plain_story = any(text.prose_before[title.end] not in openings for title in titles)
    return bool(numbered) and is_each_within_one and has_plain_story


def _are_sections(
    series: Headings, numbered: list[Headings], headings: Headings, text: MeasuredBlocks
) -> bool:
    """Say whether numbers only divide the chapter, story or prologue that they stand in."""
    first, last, before = series[0], series[-1], text.prose_before
    starts, chapters = [heading.start for heading in headings], _chapters_among(headings, text)
    place = bisect_right(starts, first.start)
    if not place:
        return bool(chapters) and len(series) == 1 and not first.label.title
    above = headings[place - 1]
    if above.start in chapters:
        is_unbroken = bisect_right(starts, last.start) == place
        is_novel = len(series) > 5 and before[last.start] - before[first.start] > _NOVEL_WORDS
        return not (is_unbroken and is_novel)
    if above.kind is LabelKind.PART or first.label.word:
        return False
    others = [other[0] for other in numbered if other is not series]
    is_first = not any(above.start < other.start < first.start for other in others)
    opens_it = is_first and (before[first.start] == before[above.end] or first.label.number == 2)
    if above.kind is LabelKind.NAMED and any(other.label.number == 1 for other in others):
        return opens_it
    # Under a preface or a prologue, they are chapters only if the book has no surer ones.
    sure = {h.start for h in headings if h.level or h.kind is LabelKind.CHAPTER}
    return above.kind is not LabelKind.PLAIN and bool(sure & chapters)


def _titles(lines: Headings, headings: Headings, text: MeasuredBlocks) -> Headings:
    """Return the headings that only their looks mark."""
    by_start, blocks = {heading.start: heading for heading in headings}, text.blocks
    numbers = {h.end for h in headings if h.kind not in (LabelKind.PART, LabelKind.PLAIN)}
    lines = [line for line in lines if line.start not in numbers]
    if not (chapters := _chapters_among(headings, text)):
        opening = max((h.end for h in headings if h.kind.is_extra), default=0)
        return next(titled_series(lines, text, opening), [])
    lines = [h for h in lines if blocks[h.start].stands_out and looks_like_title(h, blocks)]
    # A title above each place where the numbering starts again names a part.
    restarts = {h.start for h in headings if h.kind in _STORY and h.label.number == 1}
    parts = [line for line in lines if line.end in restarts and line.start - 1 not in by_start]
    # Among numbered chapters, only a line in the very same display type is another.
    used = {text.appearance(by_start[start]) for start in chapters if not by_start[start].level}
    extra = [
        replace(line, label=Label())
        for line in lines
        if line.start > min(chapters) and blocks[line.end].is_prose
        if _is_display_type(blocks[line.start]) and text.appearance(line) in used
    ]
    if len(parts) < 2:
        return extra
    return extra + [replace(part, label=Label(LabelKind.PART, title=part.title)) for part in parts]


def _is_display_type(block: Block) -> bool:
    return bool(block.look.size) or (block.look.new_page and block.bold)
