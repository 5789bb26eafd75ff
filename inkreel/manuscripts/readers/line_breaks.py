"""Cutting a DOCX or HTML paragraph where its line breaks stand for paragraph ends."""

import re
from dataclasses import replace

from inkreel.manuscripts.draft import (
    Block,
    Look,
    Role,
    ends_sentence,
    is_scene_break,
    merged,
    split_at,
)
from inkreel.manuscripts.labels import Kind, may_be_sentence, read_label
from inkreel.prose.markup import Run

_EMPTY_LINE = re.compile(r"\n(?:[^\S\n]*\n)+")
_LINE_END = re.compile("\n")
_INITIAL = re.compile(r"[\"“‘'„]?[^\W\d_]")
_LONGER_THAN_VERSE = 75


def paragraphs_in(block: Block) -> list[Block]:
    """Return the paragraphs and scene breaks. Verse and headings keep their lines together."""
    block = replace(block, runs=_plain_initial(block.runs))
    pieces = [block.runs]
    if len(block.lines) > 1 and not block.level and block.role is Role.TEXT:
        pieces = [piece for part in split_at(block.runs, _EMPTY_LINE) for piece in _by_line(part)]
    blocks = [replace(block, runs=pieces[0])]
    blocks += [Block(runs, look=Look(centred=block.look.centred)) for runs in pieces[1:]]
    return [
        Block(role=Role.BREAK, gap=piece.gap) if is_scene_break(piece.text) else piece
        for piece in blocks
        if piece.text
    ]


def _by_line(runs: tuple[Run, ...]) -> list[tuple[Run, ...]]:
    lines = [line for line in map(Block, split_at(runs, _LINE_END)) if line.text]
    is_prose = any(
        len(line.text) > _LONGER_THAN_VERSE and ends_sentence(line.text) for line in lines
    )
    pieces: list[list[Run]] = []
    closed = True
    for index, line in enumerate(lines):
        label = read_label(line.text)
        heading = label.kind is Kind.CHAPTER and not may_be_sentence(label)
        alone = heading or is_scene_break(line.text)
        if closed or alone:
            pieces.append(list(line.runs))
        else:
            pieces[-1] += [replace(pieces[-1][-1], text="\n"), *line.runs]
        runs_on = index + 1 < len(lines) and lines[index + 1].text[0].islower()
        closed = alone or (is_prose and not runs_on)
    return [merged(piece) for piece in pieces]


def _plain_initial(runs: tuple[Run, ...]) -> tuple[Run, ...]:
    """A drop cap's weight is ornament, not emphasis: set it like the rest of its word."""
    inked = [index for index, run in enumerate(runs) if run.text.strip()][:2]
    if len(inked) == 2 and _INITIAL.fullmatch(runs[inked[0]].text.lstrip()):
        first, second = (runs[index] for index in inked)
        if inked[1] == inked[0] + 1 and second.text[0].isalpha():
            return merged([replace(second, text=first.text), *runs[inked[1] :]])
    return runs
