"""Finding paragraphs in lines of text, whether they are hard-wrapped or one to a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from inkreel.manuscripts.labels import LabelKind, read_label
from inkreel.manuscripts.lines import ends_sentence, is_scene_break, reads_as_title

_MIN_WIDTH, _MAX_WIDTH = 24, 200
_ENOUGH_LINES = 50
_PAGE_NUMBER = re.compile(r"(?i)\s*(?:[-–—] ?\d{1,4} ?[-–—]|(?:page |strana )?\d{1,3})")
_OPEN_DASH = re.compile(r"\S(?:--|—)$")


@dataclass(frozen=True)
class Layout:
    width: int = 0
    """The column at which lines are wrapped; 0 if they are not."""
    blank_lines: bool = True
    """Whether blank lines alone part the paragraphs."""
    margin: int = 0
    reach: int = 0
    """The least length that a wrapped line would have with the next word added."""

    def is_full(self, line: str, following: str) -> bool:
        """Say whether `line` ended for want of room."""
        return bool(self.width) and _reach(line, following) > 0.85 * self.width


def _reach(line: str, following: str) -> int:
    return len(line) + 1 + len(following.split(maxsplit=1)[0])


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def measure_layout(groups: list[list[str]]) -> Layout:
    """Infer the layout from the groups of lines that blank lines separate."""
    pairs = [pair for group in groups for pair in pairwise(group)]
    wrapped = [pair for pair in pairs if _runs_on(*pair)]
    cut = sorted(len(line) for line, _ in wrapped)
    if not cut:
        return Layout()
    width = cut[len(cut) * 9 // 10]
    lines = [line for group in groups for line in group]
    # Verse runs on too, but then most of the text stands in lines much longer than the verse.
    overlong = sum(len(line) for line in lines if len(line) > 1.5 * width + 10)
    long = sum(len(line) >= 0.7 * width for line, _ in pairs)
    if width > _MAX_WIDTH or overlong > sum(map(len, lines)) / 2 or len(cut) < long / 5:
        return Layout()
    margin = sorted(indent(following) for _, following in wrapped)[len(wrapped) // 2]
    layout = Layout(width, margin=margin)
    inner = sum(_ends_paragraph(line, following, layout) for line, following in pairs)
    outer = sum(ends_sentence(group[-1]) for group in groups)
    reaches = sorted(_reach(*pair) for pair in wrapped)
    reach = reaches[len(reaches) // 50] if len(reaches) >= _ENOUGH_LINES else 0
    return Layout(width, inner < outer / 3, margin, reach)


def paragraphs_of(group: list[str], layout: Layout) -> Iterator[list[str]]:
    """Split a group of lines with no blank line in it into paragraphs."""
    lines = [group[0]]
    under_heading = False
    for line, following in zip(group[1:], [*group[2:], ""], strict=False):
        last = lines[-1]
        heading = len(lines) == 1 and _stands_alone(last, line, layout)
        title = under_heading and len(lines) == 1 and _is_title(last, line, layout)
        if heading or title or _starts_paragraph(last, line, following, layout):
            yield lines
            lines, under_heading = [], heading
        lines.append(line)
    yield lines


def unwrap(lines: list[str], layout: Layout) -> str:
    """Join a paragraph's lines. A newline stays where it was meant, or follows a hyphen."""
    parts = []
    for line, following in pairwise(lines):
        if not layout.is_full(line, following) and not _runs_on(line, following):
            joint = "\n"
        elif _OPEN_DASH.search(line[-3:]):
            joint = ""
        else:
            joint = "\n" if re.search(r"\w-$", line[-2:]) else " "
        parts += [line.strip(), joint]
    return "".join(parts) + lines[-1].strip()


def _runs_on(line: str, following: str) -> bool:
    return len(line) >= _MIN_WIDTH and not ends_sentence(line) and following.lstrip()[0].islower()


def _breaks_off(line: str, following: str) -> bool:
    """Say whether a line was wrapped just before a name, in a text too short to measure."""
    unfinished = 50 <= len(line) <= 100 and line[-1].islower()
    heading = read_label(following).kind in (LabelKind.CHAPTER, LabelKind.PART, LabelKind.NAMED)
    return unfinished and not heading and not indent(following)


def _starts_paragraph(line: str, following: str, third: str, layout: Layout) -> bool:
    if is_scene_break(following) and len(following.strip()) > 2:
        return True
    if _PAGE_NUMBER.fullmatch(following) or _PAGE_NUMBER.fullmatch(line):
        return True
    if not layout.width:
        return not _runs_on(line, following) and not _breaks_off(line, following)
    finished = ends_sentence(line) or not layout.is_full(line, following)
    if finished and _stands_alone(following, third, layout):
        certain = read_label(following.strip()).kind in (LabelKind.CHAPTER, LabelKind.PART)
        if certain or not (layout.blank_lines and layout.is_full(line, following)):
            return True
    if len(line) > 1.5 * layout.width + 10 and ends_sentence(line):
        return True
    if layout.blank_lines:
        return False
    title = not layout.is_full(line, following) and _is_title(line, following, layout)
    indented = indent(following) > layout.margin and not following.lstrip()[0].islower()
    return title or indented or _ends_paragraph(line, following, layout)


def _ends_paragraph(line: str, following: str, layout: Layout) -> bool:
    if not ends_sentence(line) and not line.endswith((":", "—", "--")):
        return False
    if following.lstrip()[0].islower():
        return False
    had_room = not layout.is_full(line, following) or _reach(line, following) < layout.reach
    return had_room or indent(following) > layout.margin


def _stands_alone(line: str, following: str, layout: Layout) -> bool:
    if is_scene_break(line):
        return True
    label = read_label(line.strip())
    if label.kind is LabelKind.PLAIN or line.lstrip()[0].islower() or label.may_be_sentence:
        return False
    if label.kind is LabelKind.NUMBER and label.notation == "words" and line.endswith("."):
        return False
    if not following or not label.title:
        return True
    listed = read_label(following.strip()).kind is not LabelKind.PLAIN
    return listed or not (layout.is_full(line, following) or following.lstrip()[0].islower())


def _is_title(line: str, following: str, layout: Layout) -> bool:
    opens = not following.lstrip()[0].islower() and not layout.is_full(line, following)
    return opens and reads_as_title(line.strip()) and len(following) > len(line)
