"""Making paragraphs of what formats hold otherwise: line breaks, table rows, type sizes."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from inkreel.manuscripts.labels import LabelKind, read_label
from inkreel.manuscripts.lines import ends_sentence, is_scene_break
from inkreel.manuscripts.parsed_file import Block, BlockRole, Look, merge_runs, split_at, words_in
from inkreel.text.markup import StyledText

_EMPTY_LINE = re.compile(r"\n(?:[^\S\n]*\n)+")
_EDGE_SPACE = re.compile(r"\A\s+|\s+\Z")
_LINE_END = re.compile("\n")
_INITIAL = re.compile(r"[\"“‘'„]?[^\W\d_]")
_LONGER_THAN_VERSE = 75
_MAX_ROW_WORDS = 200
_LARGER = 1.12
# `|---|:-:|` in Markdown, `+----+` or `├──┼──┤` in a text file.
_TABLE_RULE = re.compile(r"(?=.*[|+─-╿])(?=.*(?:--|:-|-:|\|-\||[=─═]{2}))[-|+:=\s─-╿]+")
_CELL_BORDER = re.compile(r"(?<!\\)[|│║]")


def paragraphs_in(block: Block) -> list[Block]:
    """Return the paragraphs and scene breaks. Verse and headings keep their lines together."""
    block = replace(block, runs=_plain_initial(block.runs))
    pieces = [block.runs]
    if len(block.lines) > 1 and block.is_body_text:
        pieces = [piece for part in split_at(block.runs, _EMPTY_LINE) for piece in _by_line(part)]
    blocks = [replace(block, runs=pieces[0])]
    look = Look(centred=block.look.centred)
    blocks += [replace(block, runs=runs, look=look, gap=0) for runs in pieces[1:]]
    return [text_or_break(piece) for piece in blocks if piece.text]


def text_or_break(block: Block) -> Block:
    if is_scene_break(block.text):
        return Block(role=BlockRole.BREAK, gap=block.gap, ornament=block.text)
    return block


def table_row(cells: list[list[Block]], *, is_only_row: bool = False) -> list[Block]:
    """Return a row as one paragraph: `Strength: 12`, or `Sword; 5; iron`.

    Cells of several paragraphs stay paragraphs, and a table that only lays out a page is no table.
    """
    blocks = [block for cell in cells for block in cell]
    is_frame = is_only_row and (len(blocks) < 2 or any(block.level for block in blocks))
    if is_frame or words_in(blocks) > _MAX_ROW_WORDS:
        return blocks
    if not any(block.text for block in blocks):
        return []
    if any(len(cell) > 1 for cell in cells):
        return [replace(b, role=BlockRole.ROW, level=0) if b.text else b for b in blocks]
    runs: list[StyledText] = []
    separator = ": " if len(blocks) == 2 else "; "
    for block in blocks:
        if runs:
            is_joined = not block.text or re.search(r"[^\w)\]%]$", runs[-1].text)
            runs.append(replace(runs[-1], text=" " if is_joined else separator))
        runs += [run for piece in split_at(block.runs, _EDGE_SPACE) for run in piece]
        runs += [StyledText(block.ornament)] if block.ornament else []
    linked = 2 * words_in(block for block in blocks if block.linked) >= words_in(blocks)
    return [Block(merge_runs(runs), role=BlockRole.ROW, gap=blocks[0].gap, linked=linked)]


def is_typed_table(lines: list[str]) -> bool:
    """Say whether lines are a table drawn in characters: between bars, or with a rule."""
    rows = [line.strip() for line in lines if not _TABLE_RULE.fullmatch(line)]
    has_rule = len(rows) < len(lines) and any(map(_CELL_BORDER.search, rows))
    framed = [row for row in rows if _CELL_BORDER.match(row) and _CELL_BORDER.match(row[-1])]
    return has_rule or len(framed) == len(rows) > 1


def typed_table(lines: list[str], read_cell: Callable[[str], Block]) -> list[Block]:
    rows = [_CELL_BORDER.split(line) for line in lines if not _TABLE_RULE.fullmatch(line)]
    return [
        block
        for row in rows
        for block in table_row([[read_cell(cell.strip())] for cell in row if cell.strip()])
    ]


def with_relative_sizes(blocks: list[Block], sizes: Counter[float]) -> list[Block]:
    """Keep a type size only where it is larger than the body's, which most letters have."""
    body = max(sizes, key=lambda size: sizes[size], default=0)
    return [
        b if b.look.size > _LARGER * body else replace(b, look=b.look._replace(size=0))
        for b in blocks
    ]


def _by_line(runs: tuple[StyledText, ...]) -> list[tuple[StyledText, ...]]:
    lines = [line for line in map(Block, split_at(runs, _LINE_END)) if line.text]
    is_prose = any(
        len(line.text) > _LONGER_THAN_VERSE and ends_sentence(line.text) for line in lines
    )
    pieces: list[list[StyledText]] = []
    closed = True
    for index, line in enumerate(lines):
        label = read_label(line.text)
        heading = label.kind is LabelKind.CHAPTER and not label.may_be_sentence
        alone = heading or is_scene_break(line.text)
        if closed or alone:
            pieces.append(list(line.runs))
        else:
            pieces[-1] += [replace(pieces[-1][-1], text="\n"), *line.runs]
        runs_on = index + 1 < len(lines) and lines[index + 1].text[0].islower()
        closed = alone or (is_prose and not runs_on)
    return [merge_runs(piece) for piece in pieces]


def _plain_initial(runs: tuple[StyledText, ...]) -> tuple[StyledText, ...]:
    """A drop cap's weight is ornament, not emphasis: set it like the rest of its word."""
    inked = [index for index, run in enumerate(runs) if run.text.strip()][:2]
    if len(inked) == 2 and _INITIAL.fullmatch(runs[inked[0]].text.lstrip()):
        first, second = (runs[index] for index in inked)
        if inked[1] == inked[0] + 1 and second.text[0].isalpha():
            return merge_runs([replace(second, text=first.text), *runs[inked[1] :]])
    return runs
