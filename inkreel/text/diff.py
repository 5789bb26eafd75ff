"""What changed between two versions of a text, and joining two sets of changes."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from inkreel.text.markup import paragraphs

_TOKEN = re.compile(r"\w+|\n+|\W")
# Matching is quadratic, and beyond this it finds only chance likenesses anyway.
_MAX_TOKEN_PAIRS = 4_000_000


@dataclass(frozen=True)
class DiffChunk:
    kind: Literal["same", "removed", "added"]
    text: str


def diff_paragraphs(old: str, new: str) -> list[list[DiffChunk]]:
    """Return one list for each unchanged paragraph, and one for each run of changed ones."""
    before, after = ([span.of(text) for span in paragraphs(text)] for text in (old, new))
    blocks: list[list[DiffChunk]] = []
    for verb, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if verb == "equal":
            blocks += [[DiffChunk("same", paragraph)] for paragraph in before[a:b]]
        elif b - a == d - c:
            blocks += map(_by_word, before[a:b], after[c:d])
        else:
            blocks.append(_by_word("\n\n".join(before[a:b]), "\n\n".join(after[c:d])))
    return blocks


def merge_changes(base: str, ours: str, theirs: str) -> str | None:
    """Return `base` with the changes of `ours` and `theirs`, or None if both changed one line."""
    lines = base.splitlines()
    edits = set()
    for order, text in enumerate((ours, theirs)):
        changed = text.splitlines()
        for verb, a, b, c, d in SequenceMatcher(None, lines, changed, autojunk=False).get_opcodes():
            if verb != "equal":
                edits.add((a, b, order, tuple(changed[c:d])))
    joined: list[str] = []
    reached = 0
    for start, end, order, new in sorted(edits):
        if order and (start, end, 0, new) in edits:  # both made this change
            continue
        if start < reached:
            return None
        joined += [*lines[reached:start], *new]
        reached = end
    return "\n".join(joined + lines[reached:]) + ("\n" if theirs.endswith("\n") else "")


def _by_word(old: str, new: str) -> list[DiffChunk]:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    changes = [DiffChunk("removed", old), DiffChunk("added", new)]
    if len(before) * len(after) <= _MAX_TOKEN_PAIRS:
        changes = []
        matcher = SequenceMatcher(str.isspace, before, after, autojunk=False)
        for verb, a, b, c, d in matcher.get_opcodes():
            removed, added = "".join(before[a:b]), "".join(after[c:d])
            if verb == "equal":
                changes.append(DiffChunk("same", removed))
            else:
                changes += [DiffChunk("removed", removed), DiffChunk("added", added)]
    return [change for change in changes if change.text]
