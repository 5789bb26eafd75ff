"""Carrying the author's edits of a description over to a revised episode."""

import re
from difflib import SequenceMatcher
from itertools import pairwise

from inkreel.youtube.description import timestamp

_MARK = re.compile(r"(?P<indent>\W*)(?P<time>(?:\d+:)?\d+:\d\d)(?P<title>\b.*)")


def carry_edits(edited: str, old: str, new: str) -> str:
    """Change `edited` as `old` has changed into `new`, but keep every word of the author's.

    `old` and `new` are generated. Chapter marks move with their scenes, whatever they are called.
    """
    before, after = old.splitlines(), new.splitlines()
    successors, added = _line_changes(before, after)
    moves = {
        _seconds(mark): _seconds(successor)
        for line, following in successors.items()
        if (mark := _MARK.fullmatch(line)) and (successor := _MARK.fullmatch(following or ""))
    }
    lines: list[str] = []
    for line in edited.splitlines():
        mark = _MARK.fullmatch(line)
        if line in successors:
            lines += filter(None, [successors[line]])
        elif mark:
            start = max((at for at in moves if at <= _seconds(mark)), default=0)
            moved = _seconds(mark) + moves.get(start, 0) - start
            lines.append(mark["indent"] + timestamp(moved) + mark["title"])
        else:
            lines.append(line)
    for previous, line in added:
        _insert(lines, line, previous)
    return "\n".join(lines) + "\n" if lines != edited.splitlines() else edited


def _line_changes(
    before: list[str], after: list[str]
) -> tuple[dict[str, str | None], list[tuple[str, str]]]:
    """Return what each old line has become, and each new line after the one that it follows."""
    before, after = list(filter(None, before)), list(filter(None, after))
    successors: dict[str, str | None] = dict.fromkeys(before)
    old_titles, new_titles = list(map(_without_time, before)), list(map(_without_time, after))
    matcher = SequenceMatcher(None, old_titles, new_titles)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        for line, successor in zip(before[start:end], after[new_start:new_end], strict=False):
            if bool(_MARK.fullmatch(line)) == bool(_MARK.fullmatch(successor)):
                successors[line] = successor
    return successors, [pair for pair in pairwise(after) if pair[1] not in successors.values()]


def _insert(lines: list[str], line: str, previous: str) -> None:
    """A new mark goes among the others by its time. If the author left none, it stays out."""
    marks = {index: mark for index, other in enumerate(lines) if (mark := _MARK.fullmatch(other))}
    new = _MARK.fullmatch(line)
    if new and marks:
        earlier = [index for index, mark in marks.items() if _seconds(mark) < _seconds(new)]
        if _seconds(new) not in map(_seconds, marks.values()):
            lines.insert(max(earlier, default=min(marks) - 1) + 1, line)
    elif previous in lines and line not in lines:
        lines.insert(lines.index(previous) + 1, line)


def _seconds(mark: re.Match[str]) -> int:
    parts = reversed(mark["time"].split(":"))
    return sum(int(part) * 60**place for place, part in enumerate(parts))


def _without_time(line: str) -> str:
    return mark["title"] if (mark := _MARK.fullmatch(line)) else line
