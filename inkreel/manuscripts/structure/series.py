"""Finding headings that are such only in company: `4`, `IV. The Fog`, or a row of bold lines."""

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from inkreel.manuscripts.draft import Block, Role, ends_sentence
from inkreel.manuscripts.labels import Kind, Label, is_capitalised, may_be_sentence, reads_as_title
from inkreel.manuscripts.structure.headings import Heading, heading_at, is_prose, stands_out

_NOVEL_WORDS = 20_000
_TITLE_PAGE_WORDS = 60
_MONTH = re.compile(
    r"(?:January|February|March|April|May|June|July|August|September|October|November|December)"
    r"[ ,.\d]*"
)
_THE_END = ("the end", "konec")
_STORY = (Kind.CHAPTER, Kind.NUMBER, Kind.PLAIN)


def with_series(headings: list[Heading], blocks: list[Block]) -> list[Heading]:
    """Add numbered and merely formatted headings where nothing surer divides the text."""
    taken = {heading.start for heading in headings}
    lines = [
        heading_at(blocks, index)
        for index, block in enumerate(blocks)
        if index not in taken and block.role is Role.TEXT and 0 < len(block.text) <= 200
    ]
    prose = [
        0,
        *accumulate(b.words * (n not in taken and is_prose(b)) for n, b in enumerate(blocks)),
    ]
    families: dict[tuple[str, bool, str], list[Heading]] = {}
    for line in lines:
        if line.kind is Kind.NUMBER and _may_head(line, blocks):
            label = line.label
            families.setdefault((label.word, bool(label.title), label.notation), []).append(line)
    for key in sorted(families, key=lambda key: (not key[0], not key[1], families[key][0].start)):
        rows = [row for row in _rows(families[key]) if _divides_text(row, blocks, prose)]
        headings = _ordered(headings + _outside_chapters(rows, headings, prose))
    headings = _ordered(headings + _gap_fillers(headings, families))
    taken = {heading.start for heading in headings}
    lines = [line for line in lines if line.start not in taken]
    return _ordered(headings + _formatted(lines, headings, blocks, prose))


def _ordered(headings: list[Heading]) -> list[Heading]:
    return sorted(headings, key=lambda heading: heading.start)


def _may_head(line: Heading, blocks: list[Block]) -> bool:
    title = line.label.title
    if line.title[0].islower() or _MONTH.fullmatch(title) or (line.label.number or 0) > 999:
        return False
    brief = len(title.split()) <= 5 and line.label.notation != "words"
    return not may_be_sentence(line.label) or stands_out(blocks[line.start]) or brief


def _rows(lines: list[Heading]) -> list[list[Heading]]:
    """Group numbered lines into rising rows. A number may be missed, or used twice."""
    rows: list[list[Heading]] = []
    for line in lines:
        number = line.label.number or 0
        recent = [(number - (row[-1].label.number or 0), row) for row in reversed(rows[-3:])]
        fitting = [row for step in (1, 2, 3) for rise, row in recent if rise == step]
        fitting += [row for rise, row in recent[:1] if rise == 0 and number > 1]
        if fitting:
            fitting[0].append(line)
        else:
            rows.append([line])
    return rows


def _divides_text(row: list[Heading], blocks: list[Block], prose: list[int]) -> bool:
    """Tell chapters from a numbered list, a count in the story, or a stray number."""
    first = row[0]
    opens_text = prose[first.start] == 0
    ends = [line.start for line in row[1:]] + [len(blocks)]
    with_text = sum(prose[end] > prose[line.end] for line, end in zip(row, ends, strict=True))
    if with_text < 0.6 * len(row) or (len(row) == 2 and with_text < 2 and not opens_text):
        return False
    if first.start and blocks[first.start - 1].text.endswith(":"):
        return False
    counting = first.label.notation == "words" and ends_sentence(first.title)
    if (counting or may_be_sentence(first.label)) and not stands_out(blocks[first.start]):
        return opens_text and len(row) > 1
    if len(row) == 1:
        after_part = first.start and heading_at(blocks, first.start - 1).kind is Kind.PART
        return first.label.number == 1 and bool(opens_text or after_part)
    return (first.label.number or 0) <= 2 or len(row) > 2 or opens_text


def _chapters_among(headings: list[Heading], prose: list[int]) -> set[int]:
    """Return the starts of the headings that are chapters already: a book's title is not."""
    ends = [heading.start for heading in headings[1:]] + [len(prose) - 1]
    story = [
        heading
        for heading, end in zip(headings, ends, strict=False)
        if heading.kind in _STORY
        and (heading.kind is not Kind.PLAIN or prose[end] > prose[heading.end])
    ]
    alone = len(story) == 1 and story[0].kind is Kind.PLAIN
    return set() if alone else {heading.start for heading in story}


def _outside_chapters(
    rows: list[list[Heading]], headings: list[Heading], prose: list[int]
) -> list[Heading]:
    starts = [heading.start for heading in headings]
    chapters = _chapters_among(headings, prose)
    found = []
    for row in rows:
        place = bisect_right(starts, row[0].start)
        above = headings[place - 1] if place else None
        if not chapters or above is None or above.kind is Kind.PART:
            free = True
        elif above.start in chapters:
            unbroken = bisect_right(starts, row[-1].start) == place
            free = (
                unbroken
                and len(row) > 5
                and prose[row[-1].start] - prose[row[0].start] > _NOVEL_WORDS
            )
        else:
            free = bool(row[0].label.word)
        if free and not (above is None and chapters and len(row) == 1 and not row[0].label.title):
            found += row
    return found


def _gap_fillers(
    headings: list[Heading], families: dict[tuple[str, bool, str], list[Heading]]
) -> list[Heading]:
    """Find the one chapter that is numbered unlike the others: `2` between chapters 1 and 3."""
    numbered = [h for h in headings if h.kind in (Kind.CHAPTER, Kind.NUMBER)]
    starts = [heading.start for heading in numbered]
    fillers: dict[int, Heading] = {}
    for line in (line for family in families.values() for line in family):
        place = bisect_right(starts, line.start)
        if not 0 < place < len(numbered) or starts[place - 1] == line.start:
            continue
        number = line.label.number or 0
        around = (numbered[place - 1].label.number, numbered[place].label.number)
        if around == (number - 1, number + 1):
            fillers.setdefault(place, line)
    return list(fillers.values())


def _formatted(
    lines: list[Heading], headings: list[Heading], blocks: list[Block], prose: list[int]
) -> list[Heading]:
    gaps = sorted(block.gap for block in blocks if is_prose(block))
    usual_gap = gaps[len(gaps) // 2] if gaps else 0
    starts = {heading.start: heading for heading in headings}
    alike: dict[tuple[float, bool, bool, bool, bool], list[Heading]] = {}
    for line in lines:
        if _looks_like_title(line, blocks, starts):
            alike.setdefault(_appearance(blocks[line.start], usual_gap), []).append(line)
    if chapters := _chapters_among(headings, prose):
        # Among numbered chapters, only a line in the very same display type is another.
        used = {_appearance(blocks[n], usual_gap) for n in chapters if not starts[n].level}
        return _part_titles(lines, starts, blocks) + [
            replace(line, label=Label())
            for look in used
            for line in alike.get(look, [])
            if (look[0] or (blocks[line.start].look.new_page and look[1]))
            and line.start > min(chapters)
            and prose[line.end + 1] > prose[line.end]
        ]
    opening = max((h.end for h in headings if h.kind in (Kind.NAMED, Kind.MATTER)), default=0)
    for look in sorted(alike, key=lambda look: (-sum(map(bool, look)), -look[0])):
        row = alike[look]
        # A sentence in capitals is a title only in a book whose titles end in full stops.
        unstopped = [line for line in row if not line.title.endswith(".")]
        row = unstopped if len(unstopped) >= len(row) / 2 and not look[0] else row
        ends = [line.start for line in row[1:]] + [len(blocks)]
        row = [line for line, end in zip(row, ends, strict=True) if prose[end] > prose[line.end]]
        if len(row) < 2:
            continue
        early = prose[row[0].start] <= (_TITLE_PAGE_WORDS if any(look) else 0)
        after_front = row[0].start >= opening > 0 and any(look)
        if early or after_front or look[0] or (sum(map(bool, look)) > 1 and len(row) > 2):
            return [
                replace(line, label=Label()) for line in _with_opener(row, lines, blocks, prose)
            ]
    return []


def _part_titles(
    lines: list[Heading], starts: dict[int, Heading], blocks: list[Block]
) -> list[Heading]:
    """Find the names of parts: a title above each place where the numbering starts again."""
    found = [
        replace(line, label=Label(Kind.PART, title=line.title))
        for line in lines
        if (below := starts.get(line.end)) and below.label.number == 1 and below.kind in _STORY
        if line.start - 1 not in starts and stands_out(blocks[line.start])
        if reads_as_title(line.title) and line.title.casefold() not in _THE_END
    ]
    return found if len(found) > 1 else []


def _with_opener(
    row: list[Heading], lines: list[Heading], blocks: list[Block], prose: list[int]
) -> list[Heading]:
    """Add the first title of a file, which has no blank lines above it to set it apart."""
    top = lines[0]
    missed = top.start == 0 < prose[row[0].start] and is_prose(blocks[1])
    return [top, *row] if missed and reads_as_title(top.title) else row


def _appearance(block: Block, usual_gap: int) -> tuple[float, bool, bool, bool, bool]:
    marked = block.bold or block.look.underlined
    formatted = bool(block.look.size or marked or block.look.centred)
    spaced = block.gap > usual_gap or block.look.new_page
    capitals = block.text.isupper()
    return (
        block.look.size,
        marked,
        block.look.centred,
        capitals and not formatted,
        spaced and not formatted and not capitals,
    )


def _looks_like_title(line: Heading, blocks: list[Block], starts: dict[int, Heading]) -> bool:
    block = blocks[line.start]
    above = starts.get(line.start - 1)
    is_subtitle = above and above.kind not in (Kind.PART, Kind.PLAIN)
    if line.end >= len(blocks) or len(block.lines) > 2 or is_subtitle:
        return False
    if blocks[line.end].text[:1].islower() or line.title.casefold() in _THE_END:
        return False
    if line.start and blocks[line.start - 1].text.endswith((":", ",", "—")):
        return False
    if block.look.size or (block.bold and block.look.centred):
        return block.words <= 14 and not line.title.endswith(",")
    if line.title.isupper() and block.words > 1:
        return reads_as_title(line.title.removesuffix(".").rstrip("?"), 14)
    if block.bold or block.look.underlined or (block.gap > 2 and is_capitalised(line.title)):
        return reads_as_title(line.title.rstrip("?" if block.bold else ".?!"), 12)
    return reads_as_title(line.title, 10 if stands_out(block) else 7) and not block.italic
