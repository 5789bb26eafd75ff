"""Leaving out what a transcription adds to a story: licence, credits, notes and picture marks."""

import re

from inkreel.manuscripts.draft import Block, Draft, without
from inkreel.manuscripts.labels import Kind, read_label

_START = re.compile(r"(?i)^\W*START OF (?:TH\w+ )?PROJECT GUTENBERG|END\W*THE SMALL PRINT")
_END = re.compile(r"(?i)^\W*END OF (?:TH\w+ )?PROJECT GUTENBERG")
_MENTION = re.compile(r"(?i)gutenberg|\be-?(?:books?|texts?)\b|pglaf|small print")
_CREDIT = re.compile(
    r"(?i)(?:produced|transcribed|scanned|(?:this )?e-?(?:text|book) (?:was )?\w+) (?:by|from)\b"
)
_LICENCE = "Project Gutenberg header and licence"
_PARAGRAPHS_WITHOUT_MENTION = 14
_ASIDES = {
    "Picture captions": "Illustration|Ilustrace|Obrázek",
    "Footnotes": r"Footnote|Sidenote|Pozn(?:\.|ámka) (?:pod čarou|překl|aut|red)",
    "Transcriber's notes": "Transcriber[’']?s? [Nn]ote",
}
_NOTE_MARK = r"\[(?:\d{1,3}|[A-Z]|\*+)\]|\{\d{1,3}\}|[¹²³⁴⁵⁶⁷⁸⁹][⁰¹²³⁴⁵⁶⁷⁸⁹]*"
_NOTE = re.compile(rf"({_NOTE_MARK}):?\s*\S|\[Footnote (\w{{1,3}}):")
_MARK_IN_TEXT = re.compile(rf"(?<=\S) ?({_NOTE_MARK})")
_STAR_NOTE = re.compile(r"[*†] ?[^\W_][^*]*$")
_STAR_MARK = re.compile(r"(?<=[^\s*])[*†](?![\w*])")
_STAR_REACH = 12
_ASIDE_PARAGRAPHS = 8


def drop_boilerplate(draft: Draft) -> None:
    _drop_licence(draft)
    _drop_marked_notes(draft)
    _drop_starred_notes(draft)
    for what, opening in _ASIDES.items():
        _drop_bracketed(draft, what, opening)


def _drop_licence(draft: Draft) -> None:
    """Drop only what goes on speaking of the licence: a story may follow it in the same file."""
    blocks = draft.blocks
    dropped: set[int] = set()
    for index, block in enumerate(blocks):
        if index in dropped or not re.search("(?i)gutenberg|small print", block.text[:200]):
            continue
        if _START.search(block.text):
            first = _reach(blocks, index, -1, dropped)
            _read_header(blocks[first:index], draft)
            credit = index + 1 < len(blocks) and _CREDIT.match(blocks[index + 1].text)
            dropped.update(range(first, index + (2 if credit else 1)))
        elif _END.search(block.text):
            dropped.update(range(index, _reach(blocks, index, 1, dropped) + 1))
    draft.skip(_LICENCE, (blocks[index] for index in sorted(dropped)))
    draft.blocks = [block for index, block in enumerate(blocks) if index not in dropped]


def _reach(blocks: list[Block], marker: int, step: int, dropped: set[int]) -> int:
    last = index = marker
    words = 0
    while abs(index - last) <= _PARAGRAPHS_WITHOUT_MENTION:
        index += step
        if not 0 <= index < len(blocks):
            return 0 if index < 0 and words < 100 else last
        if index in dropped or _START.search(blocks[index].text):
            break
        words += blocks[index].words
        if _MENTION.search(blocks[index].text):
            last, words = index, 0
    return last


def _read_header(header: list[Block], draft: Draft) -> None:
    for block in header:
        for line in [block.text] if block.text.count(": ") == 1 else block.lines:
            key, _, value = line.partition(": ")
            if key == "Title":
                draft.title = draft.title or value
            elif key == "Author":
                draft.author = draft.author or value
            elif key == "Language":
                draft.language = draft.language or value


def _drop_marked_notes(draft: Draft) -> None:
    """Drop `[1] A note` and its mark, where the mark was met in the text before."""
    waiting: dict[str, list[int]] = {}
    marked: dict[int, set[str]] = {}
    notes = set()
    for index, block in enumerate(draft.blocks):
        note = _NOTE.match(block.text)
        if note and (mark := note[1] or f"[{note[2]}]") in waiting:
            for place in waiting.pop(mark):
                marked.setdefault(place, set()).add(mark)
            if note[1]:
                notes.add(index)
                draft.skip("Footnotes", block.text)
            # A list of notes is often one paragraph.
            for mark in _MARK_IN_TEXT.findall(block.text):
                for place in waiting.pop(mark, []):
                    marked.setdefault(place, set()).add(mark)
        else:
            for mark in _MARK_IN_TEXT.findall(block.text):
                waiting.setdefault(mark, []).append(index)
    for index, marks in marked.items():
        pattern = re.compile(rf"(?<=\S) ?(?:{'|'.join(map(re.escape, sorted(marks)))})")
        draft.blocks[index] = without(draft.blocks[index], pattern)
    draft.blocks = [block for index, block in enumerate(draft.blocks) if index not in notes]


def _drop_starred_notes(draft: Draft) -> None:
    kept: list[Block] = []
    for block in draft.blocks:
        near = range(len(kept) - 1, max(len(kept) - _STAR_REACH, 0) - 1, -1)
        is_note = _STAR_NOTE.match(block.text)
        marked = [n for n in near if _STAR_MARK.search(kept[n].text)] if is_note else []
        if marked:
            kept[marked[0]] = without(kept[marked[0]], _STAR_MARK)
            draft.skip("Footnotes", block.text)
        else:
            kept.append(block)
    draft.blocks = kept


def _drop_bracketed(draft: Draft, what: str, opening: str) -> None:
    inline = re.compile(rf" ?\[(?:{opening})(?:[^\[\]]|\[[^\[\]]*\])*\]")
    start = re.compile(rf"\[(?:{opening})")
    kept = []
    resume = 0
    for index, block in enumerate(draft.blocks):
        if index < resume:
            continue
        if not start.search(block.text):
            kept.append(block)
        elif found := inline.findall(block.text):
            draft.skip(what, " ".join(found))
            if (rest := without(block, inline)).text:
                kept.append(rest)
        else:
            near = draft.blocks[index : index + _ASIDE_PARAGRAPHS]
            whole = (
                count
                for count in range(2, len(near) + 1)
                if inline.fullmatch(" ".join(part.text for part in near[:count]))
            )
            resume = index + next(whole, 0)
            aside = draft.blocks[index:resume]
            if aside and read_label(aside[-1].text.rstrip("]")).kind is Kind.CHAPTER:
                # The heading was printed as part of the picture.
                kept.append(without(aside.pop(), re.compile(r"\]\s*$")))
            draft.skip(what, aside)
            if resume == index:
                kept.append(block)
    draft.blocks = kept
