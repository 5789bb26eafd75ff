"""A heading's own lines: its number, its title, and the title typed twice."""

import re
from dataclasses import dataclass, replace

from inkreel.manuscripts.labels import Label, LabelKind, is_summary, plain_heading, read_label
from inkreel.manuscripts.lines import ends_sentence, fold, is_capitalised, reads_as_title
from inkreel.manuscripts.parsed_file import Block, BlockRole, ParsedFile

_SIGN_LINES = 6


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
    def kind(self) -> LabelKind:
        return self.label.kind

    @property
    def lacks_title(self) -> bool:
        return self.kind.heads_story and not self.label.title


def heading_at(blocks: list[Block], index: int) -> Heading:
    block = blocks[index]
    first, _, rest = block.raw.strip().partition("\n")
    number = Heading(index, index + 1, plain_heading(first), read_label(first), block.level)
    if rest and number.lacks_title:
        return _add_title(number, rest)
    return replace(number, title=plain_heading(block.raw.strip()), label=block.label)


def _add_title(number: Heading, line: str) -> Heading:
    title = plain_heading(line.strip())
    stop = "." if number.title[-1].isalnum() and title[0] not in "—–-:" else ""
    label = replace(number.label, title=title)
    return replace(number, title=f"{number.title}{stop} {title}", label=label)


def is_displayed(blocks: list[Block], index: int) -> bool:
    """Say whether a line belongs to a form, or to a sign that a sentence announces."""
    above = blocks[max(index - _SIGN_LINES, 0) : index]
    neighbours = above[-1:] + blocks[index + 1 : index + 2]
    if ": " in blocks[index].text and any(map(_is_field, neighbours)):
        return True
    if not above or blocks[index].gap >= 3:
        return False
    # A sign may have several lines, but it ends where a form does.
    lead = next((b for b in reversed(above) if b.is_prose or ":" in b.text), Block())
    return lead.text.endswith((":", ":—", ":--")) or above[-1].text.endswith(",")


def _is_field(block: Block) -> bool:
    is_pair = ": " in block.text and not block.is_prose and block.label.kind is LabelKind.PLAIN
    return (is_pair and not block.level) or block.role is BlockRole.ROW


def drop_repeated_titles(parsed: ParsedFile) -> None:
    """Leave out a title that is typed again under its heading. The fuller of the two stays."""
    blocks: list[Block] = []
    for index, block in enumerate(parsed.blocks):
        above = blocks[-1] if blocks else Block()
        is_repeat = _repeats(above, block)
        if is_repeat and 0 < above.level < block.level:
            # A book or a part may share its title with the first of its chapters.
            levels = (later.level for later in parsed.blocks[index + 1 :] if later.level)
            is_repeat = next(levels, 0) != block.level
        if not is_repeat:
            blocks.append(block)
        elif len(fold(block.text)) > len(fold(above.text)) and block.label.title:
            parsed.skip("Repeated titles", [above])
            blocks[-1] = replace(above, runs=block.runs)
        else:
            parsed.skip("Repeated titles", [block])
    parsed.blocks = blocks


def _repeats(heading: Block, line: Block) -> bool:
    first, second = heading.label, line.label
    is_heading = heading.level or first.kind in (LabelKind.CHAPTER, LabelKind.NAMED)
    if not (heading.text and is_heading) or line.role is not BlockRole.TEXT or line.opens_file:
        return False
    is_sentence = second.may_be_sentence or (line.is_prose and second.kind is not LabelKind.CHAPTER)
    # Under `Chapter 1`, a `1` or `1. Morning` heads its first section.
    is_under_label = second.kind is LabelKind.NUMBER and first.kind is not LabelKind.PLAIN
    is_section = is_under_label and not (first.title and second.title)
    if is_sentence or is_section or LabelKind.PART in (first.kind, second.kind):
        return heading.text == line.text
    one, two = (
        fold(b.text if b.label.kind is LabelKind.PLAIN else b.label.title) for b in (heading, line)
    )
    if LabelKind.PLAIN in (first.kind, second.kind):
        return one == two != ""
    names = {x.word if x.number is None else (x.number, x.suffix) for x in (first, second)}
    return len(names) == 1 and (one == two or not one or not two)


def with_titles(headings: list[Heading], blocks: list[Block]) -> list[Heading]:
    """Join a number with the title on the line below it. In doubt, follow the other chapters."""
    untitled = [index for index, heading in enumerate(headings) if heading.lacks_title]
    grades = {n: _grade_of_title(headings[n], headings[n + 1 : n + 3], blocks) for n in untitled}
    votes = [grades[n] for n in untitled if headings[n].kind.is_numbered_chapter]
    half_titled = votes.count(3) >= max(len(votes) / 2, 1)
    needed = 3
    if len(votes) > 1 and sum(grade >= 2 for grade in votes) >= 0.6 * len(votes):
        needed = 2
    if len(votes) >= 5 and sum(grade >= 1 for grade in votes) >= 0.9 * len(votes):
        needed = 1
    joined: list[Heading] = []
    for index, heading in enumerate(headings):
        if joined and heading.start < joined[-1].end:
            continue
        grade, listed_as = grades.get(index, 0), blocks[heading.start].listed_as
        listed = read_label(listed_as)
        exclaims = grade and half_titled and re.match(r"\w.*[?!]$", blocks[heading.end].text)
        if grade >= needed or exclaims or (heading.kind is LabelKind.PART and grade > 1):
            below = blocks[heading.end]
            heading = replace(heading, end=heading.end + 1, level=heading.level or below.level)
            heading = _add_title(heading, below.raw)
        elif heading.lacks_title and listed.title and listed.number == heading.label.number:
            heading = replace(heading, title=listed_as)
        joined.append(heading)
    return joined


def _grade_of_title(heading: Heading, later: list[Heading], blocks: list[Block]) -> int:
    """Grade the next line: 3 a title, 2 or 1 a title if other chapters have one, 0 text."""
    if heading.end + 1 >= len(blocks) or not blocks[heading.end].text:
        return 0
    below, after = blocks[heading.end : heading.end + 2]
    text, is_part = below.text, heading.kind is LabelKind.PART
    next_heading = next((h for h in later if h.start == heading.end + 1), None)
    if re.fullmatch(r"(?i)(?:scene|scéna) \w+", text):
        return 0
    if later and later[0].start == heading.end:
        # The line is a heading itself. It is no title if it is the first of several subheadings.
        if below.label.kind.has_number or below.listed_as:
            return 0
        if is_part:
            return 3 if next_heading and later[0].kind is LabelKind.PLAIN else 0
        is_first_child = 0 < heading.level < below.level == later[-1].level and len(later) > 1
        is_sibling = later[0].kind is not LabelKind.PLAIN and heading.level >= below.level > 0
        return 0 if is_first_child or is_sibling or (next_heading and not below.level) else 3
    is_number = below.label.is_bare_number
    fields = sum(map(_is_field, blocks[heading.end : heading.end + 3]))
    is_form = below.role is BlockRole.ROW or fields > 1
    is_epigraph = below.quoted and text[0] in '"“„'
    is_all_text = next_heading and not is_part and next_heading.kind is not LabelKind.NUMBER
    if is_number or is_form or is_epigraph or is_all_text or after.text[:1].islower():
        return 0
    if heading.title.endswith(",") and is_summary(text) and below.words <= 40:
        return 3
    set_apart = below.bold or below.look.centred or below.look.size
    if heading.level and not (set_apart or text.isupper() or is_part):
        # Under a styled heading, an unstyled line is a date or a place more often than a title.
        return 2 if reads_as_title(text, 8) and "," not in text and not below.italic else 0
    max_words = 40 if text.isupper() else 14
    if reads_as_title(text, max_words) or (set_apart and reads_as_title(text[:-1])):
        return 3
    if text.endswith((",", ":", ";")) or text[0] in "—–-":
        return 0
    if is_capitalised(text) and below.words <= 40:
        return 2 if text[0].isalnum() or text.isupper() or not ends_sentence(text[:-1]) else 1
    is_attached = not below.gap and after.gap and below.words <= 10
    return int(bool(is_attached) or (below.words <= 6 and text[0].isupper()))
