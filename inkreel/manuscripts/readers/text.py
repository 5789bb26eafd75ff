"""Plain text into paragraphs."""

import re
from itertools import pairwise

from inkreel.manuscripts.lines import clean, ends_sentence, is_scene_break, reads_as_title
from inkreel.manuscripts.parsed_file import Block, BlockRole, Look, ParsedFile
from inkreel.manuscripts.readers import hard_wraps
from inkreel.manuscripts.readers.emphasis import plain_text_runs
from inkreel.manuscripts.readers.hard_wraps import Layout, indent
from inkreel.manuscripts.readers.paragraphs import is_typed_table, typed_table

# Some transcriptions mark a drop cap with a bar: `|IT was late`.
_DROP_CAP = re.compile(r"^\|(?=[\"“‘']?[A-Z][^|]*$)")
_UNDERLINE = re.compile(r"\s*(?:={3,}|-{3,}|~{3,})")
_CENTRED_FROM = 12
_PAGE = "\f"


def read_plain_text(text: str) -> ParsedFile:
    gaps, groups, pages = _groups(text)
    layout = hard_wraps.measure_layout(groups)
    blocks = []
    for index, (gap, group) in enumerate(zip(gaps, groups, strict=True)):
        new_page = index in pages
        if heading := _underlined_lines(group):
            runs = plain_text_runs(group[heading - 2].strip())
            blocks.append(Block(runs, level=1 if "=" in group[heading - 1] else 2, gap=gap))
            group, gap = group[heading:], 0
        if is_typed_table(group):
            blocks += typed_table(group, lambda cell: Block(plain_text_runs(cell)))
            continue
        for lines in hard_wraps.paragraphs_of(group, layout) if group else ():
            blocks.append(_block(lines, layout, gap, new_page))
            gap, new_page = 0, False
    return ParsedFile(blocks, source=[text])


def _groups(text: str) -> tuple[list[int], list[list[str]], set[int]]:
    """Return the runs of lines, the blank lines above each, and which of them open a page."""
    gaps: list[int] = []
    groups: list[list[str]] = []
    pages = set()
    gap = 0
    for line in clean(text).replace(_PAGE, f"\n{_PAGE}\n").split("\n"):
        if line == _PAGE:
            pages.add(len(groups))
        if not line.strip():
            gap += 1
            continue
        if gap or not groups:
            gaps.append(gap)
            groups.append([])
        groups[-1].append(line.rstrip().expandtabs(4))
        gap = 0
    if not pages and _is_double_spaced(groups):
        return _groups(re.sub(r"\n[^\S\n]*\n", "\n", text))
    return gaps, groups, pages


def _is_double_spaced(groups: list[list[str]]) -> bool:
    if any(len(group) > 1 or len(group[0]) > 130 for group in groups):
        return False
    cut = sum(
        len(line) > 40 and not ends_sentence(line) and following[0].islower()
        for (line,), (following,) in pairwise(groups)
    )
    return cut >= max(2, len(groups) / 4)


def _underlined_lines(group: list[str]) -> int:
    """Return how many lines an underlined heading takes at the top of a group, if there is one."""
    start = 1 if _UNDERLINE.fullmatch(group[0]) else 0
    if len(group) < start + 2 or not _UNDERLINE.fullmatch(group[start + 1]):
        return 0
    return start + 2 if reads_as_title(group[start].strip()) else 0


def _block(lines: list[str], layout: Layout, gap: int, new_page: bool) -> Block:
    text = hard_wraps.unwrap(lines, layout)
    if is_scene_break(text):
        return Block(role=BlockRole.BREAK, gap=gap, ornament=text)
    centred = len(lines) == 1 and indent(lines[0]) >= layout.margin + _CENTRED_FROM
    runs = plain_text_runs(_DROP_CAP.sub("", text))
    look = Look(new_page=new_page, centred=centred)
    return Block(runs, look=look, gap=gap, quoted=min(map(indent, lines)) > layout.margin + 1)
