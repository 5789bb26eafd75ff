"""Finding lines that are headings only as a series: `4`, `IV. The Fog`, or bold lines."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from statistics import median_high

from inkreel.manuscripts.labels import Label, LabelKind
from inkreel.manuscripts.lines import THE_END, ends_sentence, is_capitalised, reads_as_title
from inkreel.manuscripts.parsed_file import Block
from inkreel.manuscripts.structure.titles import Heading, is_displayed

Headings = list[Heading]
Appearance = tuple[float, bool, bool, bool, bool]

_TITLE_PAGE_WORDS = 60
_FIRST_YEAR = 1000
_MONTH = re.compile(
    r"(?:January|February|March|April|May|June|July|August|September|October|November|December)"
    r"[ ,.\d]*"
)
_NAMES_A_SIGN = re.compile(
    r"(?i)\b(?:sign(?:board|post)?|notice|placard|plaque|poster|banner|headline|inscription"
    r"|cedul\w+|nápis\w*|tabul\w+|plakát\w*|titulek)\b[^.!?]*[.!?]$"
)


class MeasuredBlocks:
    """A file's blocks, with the words of prose before each and the usual gap between them."""

    def __init__(self, blocks: list[Block], headings: list[Heading]) -> None:
        self.blocks = blocks
        taken = {heading.start for heading in headings}
        words = (b.words if b.is_prose and n not in taken else 0 for n, b in enumerate(blocks))
        self.prose_before = [0, *accumulate(words)]
        self.usual_gap = median_high([block.gap for block in blocks if block.is_prose] or [0])

    def with_prose(self, lines: Headings) -> Headings:
        """Return the lines that have prose before the next of them."""
        ends = [line.start for line in lines[1:]] + [len(self.blocks)]
        pairs = zip(lines, ends, strict=False)
        return [line for line, end in pairs if self.prose_before[end] > self.prose_before[line.end]]

    def is_spaced(self, line: Heading) -> bool:
        block = self.blocks[line.start]
        return block.gap > self.usual_gap or block.look.new_page

    def appearance(self, line: Heading) -> Appearance:
        """Return size, weight and centring; failing these, capitals; failing those, spacing."""
        block = self.blocks[line.start]
        style = (block.look.size, block.bold or block.look.underlined, block.look.centred)
        capitals = block.text.isupper() and not any(style)
        return *style, capitals, self.is_spaced(line) and not any(style) and not capitals


def may_be_numbered(line: Heading, text: MeasuredBlocks) -> bool:
    """Say whether a line could be a chapter's number: a date or a sentence could not."""
    label = line.label
    is_date = _MONTH.fullmatch(label.title)
    if label.kind is not LabelKind.NUMBER or line.title[0].islower() or is_date:
        return False
    is_brief = len(label.title.split()) <= 5 and label.notation != "words"
    return not label.may_be_sentence or text.blocks[line.start].stands_out or is_brief


def numbered_series(lines: Headings, text: MeasuredBlocks) -> list[Headings]:
    """Return the rising series of numbers, those with a word or a title before the bare ones."""
    alike: dict[tuple[str, bool, str], Headings] = {}
    for line in lines:
        if may_be_numbered(line, text):
            form = (line.label.word, bool(line.label.title), line.label.notation)
            alike.setdefault(form, []).append(line)
    forms = sorted(alike, key=lambda form: (not form[0], not form[1]))
    return [series for form in forms for series in _rising(alike[form]) if _divides(series, text)]


def _rising(lines: Headings) -> list[Headings]:
    """Group numbered lines into rising series. A number may be missed, or used twice."""
    found: list[Headings] = []
    for line in lines:
        number = line.label.number or 0
        recent = [(number - (series[-1].label.number or 0), series) for series in found[:-4:-1]]
        fitting = [series for step in (1, 2, 3) for rise, series in recent if rise == step]
        if number > 1 or (number and line.label.suffix):
            fitting += [series for rise, series in recent[:1] if rise == 0]
        if fitting:
            fitting[0].append(line)
        else:
            found.append([line])
    return found


def _divides(series: Headings, text: MeasuredBlocks) -> bool:
    """Tell chapters from a numbered list, a count in the story, an address or a stray number."""
    first, blocks, count = series[0], text.blocks, len(series)
    above = blocks[first.start - 1] if first.start else Block()
    opens_text = text.prose_before[first.start] == 0
    if (first.label.number or 0) >= _FIRST_YEAR:
        return False
    needed = 2 if count == 2 and not opens_text else 0.6 * count
    if len(text.with_prose(series)) < needed or above.text[-1:] == ":":
        return False
    is_counting = first.label.notation == "words" and ends_sentence(first.title)
    if (is_counting or first.label.may_be_sentence) and not blocks[first.start].stands_out:
        return opens_text and count > 1
    if count > 1:
        return (first.label.number or 0) <= 2 or count > 2 or opens_text
    prose_follows = any(block.is_prose for block in blocks[first.end : first.end + 2])
    is_address = first.label.title and not prose_follows
    opens = opens_text or above.label.kind is LabelKind.PART
    return first.label.number == 1 and opens and not is_address


def titled_series(lines: Headings, text: MeasuredBlocks, opening: int) -> Iterator[Headings]:
    """Yield the series of lines that look alike and divide the text, the most marked first.

    `opening` is where a prologue or preface has ended its heading; 0 if there is none.
    """
    alike: dict[Appearance, Headings] = {}
    for line in lines:
        if looks_like_title(line, text.blocks):
            alike.setdefault(text.appearance(line), []).append(line)
    for look in sorted(alike, key=lambda look: (-sum(map(bool, look)), -look[0])):
        series = text.with_prose(_without_signs(alike[look], text))
        if len(series) < 2:
            continue
        size, marks, before = look[0], sum(map(bool, look)), text.prose_before[series[0].start]
        is_early = before <= (_TITLE_PAGE_WORDS if marks else 0)
        follows_opening = marks and series[0].start >= opening > 0
        if is_early or follows_opening or size or (marks > 1 and len(series) > 2):
            # The first title of a file has no blank lines above it to set it apart.
            top = lines[0]
            if before and not top.start and text.blocks[1].is_prose and reads_as_title(top.title):
                series.insert(0, top)
            yield [replace(line, label=Label()) for line in series]


def _without_signs(series: Headings, text: MeasuredBlocks) -> Headings:
    """Leave out the lines that differ from the others as a sign or a shout does from titles."""
    first = series[0]
    # A sentence in capitals is a title only in a book whose titles end in full stops.
    unstopped = [line for line in series if not line.title.endswith(".")]
    if len(unstopped) >= len(series) / 2 and not text.blocks[first.start].look.size:
        series = unstopped
    flush = [line for line in series if not text.blocks[line.start].quoted]
    series = flush if len(flush) > 1 and flush[0] is first else series
    spaced = [line for line in series if text.is_spaced(line) or line is first]
    if len(spaced) > (1 if len(series) < 4 else 2):
        return spaced
    return [
        line
        for line in series
        if line is first or not _NAMES_A_SIGN.search(text.blocks[line.start - 1].text[-200:])
    ]


def looks_like_title(line: Heading, blocks: list[Block]) -> bool:
    block = blocks[line.start]
    if line.end >= len(blocks) or len(block.lines) > 2 or line.title.casefold() in THE_END:
        return False
    if blocks[line.end].text[:1].islower() or is_displayed(blocks, line.start):
        return False
    if block.look.size or (block.bold and block.look.centred):
        return block.words <= 14 and not line.title.endswith(",")
    if line.title.isupper() and block.words > 1:
        return reads_as_title(line.title.removesuffix(".").rstrip("?"), 14)
    if block.bold or block.look.underlined or (block.gap > 2 and is_capitalised(line.title)):
        return reads_as_title(line.title.rstrip("?" if block.bold else ".?!"), 12)
    return reads_as_title(line.title, 10 if block.stands_out else 7) and not block.italic
