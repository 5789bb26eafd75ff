"""Finding a contents list: lines that stand together here, and head the chapters elsewhere."""

import re
from collections.abc import Iterator
from itertools import groupby

from inkreel.manuscripts.labels import Label, LabelKind, read_label
from inkreel.manuscripts.lines import fold, is_capitalised
from inkreel.manuscripts.parsed_file import Aside, Block, BlockRole

CONTENTS = "Table of contents"

_PAGE = re.compile(r"(?:\s*(?:\. ?){2,}\s*|\s*…+\s*|[:;]?\s+)(?:\d{1,4}|[ivx]{1,5})$")
_LEADER = re.compile(r"(?:\. ?\. ?\.|…)\s*\d{1,4}$")
_ITEM = re.compile(r"^[-•]\s+")
_COLUMN_HEAD = re.compile("(?:chapter|chap|page|kapitola|strana| )+")


def contents_lists(blocks: list[Block]) -> Iterator[Aside]:
    finder = _ListFinder(blocks)
    prose_began = chapters_began = has_heading = False
    for is_short, group in groupby(range(len(blocks)), lambda index: _is_short(blocks[index])):
        indices = list(group)
        if is_short:
            found = finder.find_in(range(indices[0], indices[-1] + 1), prose_began, chapters_began)
            yield from (Aside(index, CONTENTS) for index in found)
            has_heading |= any(blocks[n].label.kind.has_number for n in indices if n not in found)
        else:
            prose_began |= any(blocks[index].words > 14 for index in indices)
            chapters_began = has_heading


def _is_short(block: Block) -> bool:
    """Say whether a paragraph could be an entry, or several. A sentence could not."""
    if not block.is_prose or block.linked or _LEADER.search(block.text[-12:]):
        return True
    if len(block.lines) > 1 and block.words <= 10 * len(block.lines):
        return True
    is_numbered_sentence = block.label.kind is LabelKind.NUMBER and block.label.may_be_sentence
    is_labelled = block.label.kind is not LabelKind.PLAIN and not is_numbered_sentence
    is_brief = block.words <= 6 and block.text[0].isalnum()
    return len(block.text) <= 400 and (is_labelled or is_brief or is_capitalised(block.text))


def _keys(line: str) -> list[str]:
    """Return what an entry and its heading have in common: the number, and the words."""
    keys = []
    text = _ITEM.sub("", line[:400])
    for form in (text, _PAGE.sub("", text)):
        # A list may set its numbers apart by a column alone: `TWO  THE FOG`.
        forms = (form.replace(";", ":", 1), form.replace(" ", ". ", 1))
        label = next((x for x in map(read_label, forms) if x.number is not None), Label())
        if label.number is not None:
            keys.append(f"#{'part' if label.kind is LabelKind.PART else ''}{label.number}")
        keys += [fold(form), fold(label.title)]
    return [key for key in dict.fromkeys(keys) if key and not _COLUMN_HEAD.fullmatch(key)]


class _ListFinder:
    def __init__(self, blocks: list[Block]) -> None:
        self._blocks = blocks
        self._keys = [
            _keys(block.lines[0]) + _keys(block.text) if block.text and _is_short(block) else []
            for block in blocks
        ]
        self._headings: dict[str, list[int]] = {}
        for index, block in enumerate(blocks):
            opens_prose = index + 1 < len(blocks) and blocks[index + 1].is_prose
            is_marked = block.level or block.stands_out or block.label.kind is not LabelKind.PLAIN
            if block.role is not BlockRole.ROW and (is_marked or opens_prose):
                for key in self._keys[index]:
                    self._headings.setdefault(key, []).append(index)

    def find_in(self, run: range, prose_began: bool, chapters_began: bool) -> range:
        """Return the list, if there is one, within a run of short lines."""
        blocks = self._blocks
        heading = next((n for n in run if self._is_heading_of_list(n)), None)
        start = self._first_entry(run) if heading is None else heading + 1
        if start is None:
            return range(0)
        span = range(start, self._first_own_heading(range(start, run.stop)))
        counts = {index: self._count_entries(index, span, heading is not None) for index in span}
        entries = [index for index in span if counts[index]]
        total = sum(counts.values())
        if heading is not None:
            is_list = total > 1 or not prose_began
        else:
            # With nothing to call it one, a list stands before the story, or is made of links.
            is_labelled = blocks[start].linked or blocks[start].label.kind is not LabelKind.PLAIN
            is_late = chapters_began if is_labelled else prose_began
            chapters = sum(counts[n] for n in entries if blocks[n].label.kind is not LabelKind.PART)
            is_list = chapters >= (2 if is_labelled and not prose_began else 3)
            is_list = is_list and total > len(span) / 3 and (blocks[start].linked or not is_late)
        if not is_list:
            return range(0)
        # An entry's heading may be missing, or worded otherwise.
        entries += [n for n in span if self._has_form_of_entry(n, span.stop < run.stop)]
        return range(start if heading is None else heading, max(entries, default=start - 1) + 1)

    def _is_heading_of_list(self, index: int) -> bool:
        block = self._blocks[index]
        return block.label.kind is LabelKind.CONTENTS and not block.text.islower()

    def _first_entry(self, run: range) -> int | None:
        """Return where a list without a heading such as `Contents` may begin."""
        blocks = self._blocks
        lines = [n for n in run if not blocks[n].level and self._names_later_heading(n)]
        for index in lines:
            kind = read_label(_ITEM.sub("", blocks[index].lines[0])).kind
            if blocks[index].linked or kind in (LabelKind.PART, LabelKind.CHAPTER, LabelKind.NAMED):
                return index
        # Bare titles are a list only if the first comes again at once, to head the story.
        last_places = {key: index for index in run for key in self._keys[index]}
        again = {n: max(last_places[key] for key in self._keys[n]) for n in lines if self._keys[n]}
        return max((n for n in again if again[n] > n), key=lambda n: (again[n], -n), default=None)

    def _first_own_heading(self, run: range) -> int:
        """Return where the book's own headings begin: the run takes in the first of them too."""
        blocks, keys = self._blocks, self._keys
        numbered = [n for n in run if any(re.match(r"#\d", key) for key in keys[n])]
        last_places = {key: index for index in run for key in keys[index]}
        stops = [run.stop]
        for index in run if run.stop < len(blocks) else ():
            again = last_places[keys[index][0]] if keys[index] else index
            # Where numbers go on after it, the list has only begun another part.
            if again > index and (len(numbered) < 2 or numbered[-2] < again):
                stops.append(again)
                break
        if len(numbered) == 1 and len(blocks[numbered[0]].lines) < 2:
            stops += numbered
        stops += [
            index
            for index in run
            if blocks[index].level
            if blocks[index].listed_as or not self._names_later_heading(index)
        ]
        return min(stops)

    def _names_later_heading(self, index: int) -> bool:
        return self._count_entries(index, range(index + 1), may_close=False) > 0

    def _count_entries(self, index: int, span: range, may_close: bool) -> int:
        """Count the lines that name a heading after `span`; before it too, if `may_close`."""

        def names_heading(keys: list[str]) -> bool:
            places = (self._headings[key] for key in keys if key in self._headings)
            return any(p[-1] >= span.stop or (may_close and p[0] < span.start) for p in places)

        lines = self._blocks[index].lines
        by_line = sum(names_heading(_keys(line)) for line in lines) if len(lines) > 1 else 0
        if by_line and by_line >= len(lines) / 3:
            return by_line
        return int(names_heading(self._keys[index]))

    def _has_form_of_entry(self, index: int, story_follows: bool) -> bool:
        block = self._blocks[index]
        if _LEADER.search(block.text[-12:]) or _COLUMN_HEAD.fullmatch(fold(block.text)):
            return True
        return block.linked or (story_follows and block.label.kind is LabelKind.CHAPTER)
