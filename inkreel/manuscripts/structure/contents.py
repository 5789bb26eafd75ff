"""Leaving out a contents list, whose lines look just like the headings that they point to."""

import re

from inkreel.manuscripts.draft import Block, Draft, Role, ends_sentence, fold
from inkreel.manuscripts.labels import Kind, is_capitalised, read_label
from inkreel.manuscripts.structure.headings import is_prose
from inkreel.manuscripts.structure.title_page import is_imprint

_PAGE = re.compile(r"(?:\s*(?:\. ?){2,}\s*|\s*…+\s*|\s+)(?:\d{1,4}|[ivx]{1,5})$")
_LEADER = re.compile(r"(?:\. ?\. ?\.|…)\s*\d{1,4}$")
_ITEM = re.compile(r"^[-•]\s+")
_COLUMN_HEAD = re.compile("(?:chapter|chap|page|kapitola|strana| )+")
_LONGEST_ENTRY = 20


def drop_contents(draft: Draft) -> None:
    blocks = draft.blocks
    keys = [_keys(block) for block in blocks]
    last_seen = {key: index for index, found in enumerate(keys) for key in found}
    first_seen = {key: index for index in reversed(range(len(keys))) for key in keys[index]}
    kept = []
    resume = searched = 0
    story_began = False
    for index, block in enumerate(blocks):
        if index < resume:
            continue
        headed = read_label(block.text).kind is Kind.CONTENTS and not block.text.islower()
        if headed and (end := _end_of_closing_list(blocks, index + 1, keys, first_seen, last_seen)):
            draft.skip("Table of contents", blocks[index:end])
            resume = end
            continue
        if headed or (index >= searched and _is_entry(blocks, index, keys, last_seen)):
            start = index + headed
            searched = start
            while searched < len(blocks) and _is_entry(
                blocks, searched, keys, last_seen, headed or searched > start
            ):
                searched += 1
            end = _end_of_list(blocks, range(start, searched), keys, last_seen)
            if not headed:
                start, end = _unheaded_list(blocks, range(start, end), keys, last_seen, story_began)
                kept += blocks[index:start]
            if end > start or (headed and not story_began):
                draft.skip("Table of contents", blocks[index if headed else start : end])
                resume = end
                continue
            if start > index and not headed:
                resume = start
                continue
        story_began = story_began or (is_prose(block) and block.words > 14)
        kept.append(block)
    draft.blocks = kept


def _keys(block: Block) -> list[str]:
    """Return what an entry and its heading have in common: the number, or else the words."""
    if not block.text or len(block.text) > 400 or _is_sentence(block):
        return []
    keys = []
    for line in dict.fromkeys([block.lines[0], block.text]):
        text = _ITEM.sub("", line)
        for form in dict.fromkeys([text, _PAGE.sub("", text)]):
            label = read_label(form)
            if label.number is not None:
                keys.append(f"#{'part' if label.kind is Kind.PART else ''}{label.number}")
                form = label.title
            keys.append(fold(form))
    return [key for key in dict.fromkeys(keys) if key not in ("", "chapter", "kapitola")]


def _is_sentence(block: Block) -> bool:
    """A refrain recurs too, and is no entry."""
    if block.level or not ends_sentence(block.text) or is_capitalised(block.text):
        return False
    return read_label(block.lines[0]).kind is Kind.PLAIN and (
        block.words > 6 or not block.text[0].isalnum()
    )


def _recurs(index: int, keys: list[list[str]], last_seen: dict[str, int]) -> bool:
    return any(last_seen[key] > index for key in keys[index])


def _is_entry(
    blocks: list[Block],
    index: int,
    keys: list[list[str]],
    last_seen: dict[str, int],
    in_list: bool = False,
) -> bool:
    block = blocks[index]
    if block.role is Role.BREAK:
        return in_list
    if _LEADER.search(block.text[-12:]) or _is_list(block, last_seen):
        return True
    if any(key.startswith("#") for key in keys[index]):
        return in_list or _recurs(index, keys, last_seen)
    if block.words > _LONGEST_ENTRY or read_label(block.text).kind is Kind.CONTENTS:
        return False
    if ends_sentence(block.text):
        return in_list and (block.text.isupper() or _recurs(index, keys, last_seen))
    return in_list or _recurs(index, keys, last_seen)


def _is_list(block: Block, last_seen: dict[str, int]) -> bool:
    """Say whether the lines of one paragraph are a whole list."""
    lines = block.lines
    if len(lines) < 2 or block.level:
        return False
    numbered = sum(read_label(line).kind in (Kind.CHAPTER, Kind.NUMBER) for line in lines)
    named = sum(fold(_PAGE.sub("", line[:200])) in last_seen for line in lines[1:])
    return max(numbered, named + 1) >= max(2, len(lines) / 2)


def _end_of_list(
    blocks: list[Block], run: range, keys: list[list[str]], last_seen: dict[str, int]
) -> int:
    """Return where the list ends: a run of short lines also takes in the first real heading."""
    numbered = [index for index in run if any(re.match(r"#\d", key) for key in keys[index])]
    last_in_run = {key: index for index in run for key in keys[index][:1]}
    stop = run.stop
    for index in run:
        again = last_in_run[keys[index][0]] if keys[index] else index
        if again > index and (index == run.start or len(numbered) < 2 or numbered[-2] < again):
            stop = again
            break
    # Where the list's own headings are plain text, the first declared one is the book's.
    declared = [index for index in run if blocks[index].level]
    if declared and (declared[0] > run.start or declared == list(run)):
        real = [index for index in declared if not _recurs(index, keys, last_seen)]
        stop = min([stop, *real[:1], *(n for n in declared if blocks[n].listed_as)])
    if len(numbered) == 1 and not _is_list(blocks[numbered[0]], last_seen):
        stop = min(stop, numbered[0])
    entries = [
        index
        for index in range(run.start, stop)
        if _recurs(index, keys, last_seen)
        or _LEADER.search(blocks[index].text[-12:])
        or _is_list(blocks[index], last_seen)
        or _COLUMN_HEAD.fullmatch(fold(blocks[index].text))
        or (stop < run.stop and index in numbered)
    ]
    return entries[-1] + 1 if entries else run.start


def _end_of_closing_list(
    blocks: list[Block],
    start: int,
    keys: list[list[str]],
    first_seen: dict[str, int],
    last_seen: dict[str, int],
) -> int | None:
    """Return where a list ends that follows the story, as is usual in Czech books."""
    end = stop = start
    while stop < len(blocks) and stop - end < 5 and _is_entry(blocks, stop, keys, last_seen, True):
        stop += 1
        if (
            any(first_seen[key] < start for key in keys[stop - 1])
            or len(blocks[stop - 1].lines) > 2
        ):
            end = stop
    if end == start or any(last_seen[key] >= stop for key in keys[start]):
        return None
    # Before a story, such a run would be followed by its first paragraph.
    story_follows = stop < len(blocks) and stop - end < 3 and not is_imprint(blocks[stop])
    seen_before = any(first_seen[key] < start for found in keys[start:end] for key in found)
    return end if seen_before and not story_follows and len(blocks) - stop < start else None


def _unheaded_list(
    blocks: list[Block],
    run: range,
    keys: list[list[str]],
    last_seen: dict[str, int],
    story_began: bool,
) -> tuple[int, int]:
    """Return the part of `run` that is a list beyond doubt, though nothing calls it one."""
    sure = [
        index
        for index in run
        if not blocks[index].level
        and _recurs(index, keys, last_seen)
        and (
            read_label(_ITEM.sub("", blocks[index].text)).kind in (Kind.CHAPTER, Kind.NAMED)
            or (not story_began and not ends_sentence(blocks[index].text))
        )
    ]
    count = sum(
        len(blocks[index].lines) if _is_list(blocks[index], last_seen) else 1
        for index in sure
        if read_label(blocks[index].text).kind is not Kind.PART
    )
    if any(is_prose(blocks[n]) and read_label(blocks[n].text).kind is Kind.PLAIN for n in run):
        return run.start, run.start
    numbers = {keys[index][0] for index in sure if re.match(r"#\d", keys[index][0])}
    if count < (3 if story_began or not numbers else 2) or (len(numbers) == 1 and len(sure) > 1):
        return run.start, run.start
    labelled = [n for n in sure if read_label(_ITEM.sub("", blocks[n].text)).kind is not Kind.PLAIN]
    return (labelled if len(labelled) > 1 else sure)[0], run.stop
