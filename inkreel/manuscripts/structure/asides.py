"""Finding what a transcription or a web site adds to a story: licence, notes, links.

Each finder needs positive evidence that a paragraph is not story. That it repeats is not enough.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from inkreel.manuscripts.labels import LabelKind, read_label
from inkreel.manuscripts.lines import fold
from inkreel.manuscripts.parsed_file import Aside, Block, BlockRole, ParsedFile, words_in

LICENCE = "Project Gutenberg header and licence"

_START = re.compile(r"(?i)^\W*START OF (?:TH\w+ )?PROJECT GUTENBERG|END\W*THE SMALL PRINT")
_END = re.compile(r"(?i)^\W*END OF (?:TH\w+ )?PROJECT GUTENBERG")
_MENTION = re.compile(r"(?i)gutenberg|\be-?(?:books?|texts?)\b|pglaf|small print")
_CREDIT = re.compile(
    r"(?i)(?:produced|transcribed|scanned|(?:this )?e-?(?:text|book) (?:was )?\w+) (?:by|from)\b"
)
_PARAGRAPHS_WITHOUT_MENTION = 14

_NOTE_MARK = r"\[(?:\d{1,3}|[A-Z]|\*+)\]|\{\d{1,3}\}|[¹²³⁴⁵⁶⁷⁸⁹][⁰¹²³⁴⁵⁶⁷⁸⁹]*"
_NOTE = re.compile(rf"({_NOTE_MARK}):?\s*\S|\[Footnote (\w{{1,3}}):")
_MARK_IN_TEXT = re.compile(rf"(?<=[^\s:])(?: (?=\[\d))?({_NOTE_MARK})")
_STAR_NOTE = re.compile(r"[*†] ?[^\W_a-z][^*]*$")
_STAR_MARK = re.compile(r"(?<=[^\s*])[*†](?![\w*])")
_STAR_REACH = 12

_BRACKETED = {
    "Picture captions": r"(?:Illustration|Ilustrace|Obrázek)(?= ?\d*[:.\]])",
    "Footnotes": r"Footnote|Sidenote|Pozn(?:\.|ámka)\s(?:pod\sčarou|překl|aut|red)",
    "Transcriber's notes": r"(?i:Transcriber[’']?s?\snote)",
    "Authors' notes": r"(?:A|TL?)/N\b",
}
_BRACKETED_PARAGRAPHS = 8

_TRANSCRIBERS_HEADING = re.compile(
    r"(?:original )?transcribers? (?:notes?|comments|changes|corrections|amendments)\b|errata$"
    r"|(?:appendix )?production notes"
    r"|typographical errors|poznamk[ay] (?:prepisovatele|k prepisu|k elektronickemu)"
)
_CLOSING_NOTES_WORDS = 2000

# The labels that Archive of Our Own sets above a block quotation, or in its place.
_SITES_NOTE = re.compile(
    r"(?:Chapter (?:Summary|Notes|End Notes)|(?:Summary|Notes) for the Chapter|End Notes):?$"
    r"|\(?See the end of the (?:chapter|work) for (?:more )?notes"
)
_AUTHORS_LABEL = r"author[’']?s?[’']? notes?|pozn(?:\.|ámka) autor(?:a|ky)|slovo autor(?:a|ky)"
_AUTHORS_NOTE = re.compile(
    rf"(?i)\W*(?:(?P<sure>a/n)|{_AUTHORS_LABEL}|(?-i:AN)(?=:))"
    r"(?: ?\d)?(?:(?P<alone>\W*$)| ?[:–—-])"
)
_TO_READERS = re.compile(
    r"(?i)\b(?:th(?:is|e next) chapter|next (?:chapter|update)|for reading|patreon|ko-fi|discord"
    r"|kudos|(?:další|příští|tuhle|tuto) kapitol\w|komentář\w*|za přečtení)\b"
)
_FIRST_LINE = re.compile(r"\A\s*(?:.*:\s*\n)?.*")
_MAX_NOTE_WORDS = 300

_STEP = r"(?:previous|prev|last|next|first|predchozi|predesla|dalsi|nasledujici)"
_UNIT = r"(?:chapter|page|part|episode|post|kapitola|dil|cast)"
_HOME = r"(?:(?:back|return) to |zpet na )?(?:(?:table of )?contents|toc|index|home|top|obsah)"
_NAVIGATION = re.compile(rf"\b(?:{_STEP}(?: {_UNIT})?|{_HOME})\b")
_ARROW = re.compile(r"^[<«‹←⟵◀◄]|[>»›→⟶▶►]$")


def licence(blocks: list[Block]) -> Iterator[Aside]:
    """Find the paragraphs that go on mentioning the licence. A story may follow in the file."""
    found: set[int] = set()
    for index, block in enumerate(blocks):
        if index in found or not re.search("(?i)gutenberg|small print", block.text[:200]):
            continue
        if _START.search(block.text):
            has_credit = index + 1 < len(blocks) and _CREDIT.match(blocks[index + 1].text)
            end = index + 2 if has_credit else index + 1
            found.update(range(_licence_edge(blocks, index, -1, found), end))
        elif _END.search(block.text):
            found.update(range(index, _licence_edge(blocks, index, 1, found) + 1))
    return (Aside(index, LICENCE) for index in found)


def read_licence_header(parsed: ParsedFile) -> None:
    """Take the book's facts from the header that `licence` found."""
    facts: dict[str, str] = {}
    for text in parsed.left_out.get(LICENCE, []):
        for line in [text] if text.count(": ") == 1 else text.split("\n"):
            key, _, value = " ".join(line.split()).partition(": ")
            facts.setdefault(key, value)
    parsed.title = parsed.title or facts.get("Title", "")
    parsed.author = parsed.author or facts.get("Author", "")
    parsed.language = parsed.language or facts.get("Language", "")


def _licence_edge(blocks: list[Block], marker: int, step: int, found: set[int]) -> int:
    last = index = marker
    words = 0
    while abs(index - last) <= _PARAGRAPHS_WITHOUT_MENTION:
        index += step
        if not 0 <= index < len(blocks):
            return 0 if index < 0 and words < 100 else last
        if index in found or _START.search(blocks[index].text):
            break
        words += blocks[index].words
        if _MENTION.search(blocks[index].text):
            last, words = index, 0
    return last


def footnotes(blocks: list[Block]) -> Iterator[Aside]:
    """Find `[1] A note` or `* A note`, where its mark stands in the prose before it."""
    waiting: dict[str, list[int]] = {}
    starred: list[int] = []
    for index, block in enumerate(blocks):
        if block.role is BlockRole.ROW:
            continue
        marks = _MARK_IN_TEXT.findall(block.text)
        note = _NOTE.match(block.text)
        if note and (first := note[1] or f"[{note[2]}]") in waiting:
            if note[1]:
                yield Aside(index, "Footnotes")
            # A list of notes is often one paragraph.
            for mark in [first, *marks]:
                in_text = re.compile(rf"(?<=\S) ?{re.escape(mark)}")
                yield from (Aside(place, "Footnotes", in_text) for place in waiting.pop(mark, []))
        elif starred and index - starred[-1] <= _STAR_REACH and _STAR_NOTE.match(block.text):
            yield Aside(starred.pop(), "Footnotes", _STAR_MARK)
            yield Aside(index, "Footnotes")
        elif not note:
            for mark in marks:
                waiting.setdefault(mark, []).append(index)
            if _STAR_MARK.search(block.text):
                starred.append(index)


def bracketed(blocks: list[Block]) -> Iterator[Aside]:
    """Find `[Illustration: …]` and the like, within a paragraph or over several."""
    for what, opening in _BRACKETED.items():
        start = re.compile(rf"[\[(](?:{opening})")
        whole = re.compile(
            rf" ?(?:\[(?:{opening})(?:[^\[\]]|\[[^\[\]]*\])*\]|\((?=A/N)(?:{opening})[^()]*\))"
        )
        for index, block in enumerate(blocks):
            if not start.search(block.text):
                continue
            if whole.search(block.raw):
                yield Aside(index, what, whole)
                continue
            for last in range(index + 1, min(index + _BRACKETED_PARAGRAPHS, len(blocks))):
                if whole.fullmatch(" ".join(part.text for part in blocks[index : last + 1])):
                    yield from (Aside(place, what) for place in range(index, last))
                    # A heading may be printed as part of the picture.
                    is_heading = read_label(blocks[last].text.rstrip("]")).kind is LabelKind.CHAPTER
                    yield Aside(last, what, re.compile(r"\]\s*$") if is_heading else None)
                    break


def closing_notes(blocks: list[Block]) -> Iterator[Aside]:
    """Find a transcriber's notes after the story, which often list their changes by chapter."""
    start, words = len(blocks), 0
    while start and words < _CLOSING_NOTES_WORDS:
        start -= 1
        words += blocks[start].words
    for index in range(max(start, 1), len(blocks)):
        block, above = blocks[index], blocks[index - 1]
        is_set_apart = block.words <= 8 or not above.is_prose or block.gap > 1
        if not is_set_apart or not _TRANSCRIBERS_HEADING.match(fold(block.text[:80])):
            continue
        before = [b.label.number or 0 for b in blocks[:index] if b.label.kind.heads_story]
        after = [b.label.number or 0 for b in blocks[index:] if b.label.kind is LabelKind.CHAPTER]
        is_after_story = bool(before) or words_in(blocks[:index]) > words_in(blocks[index:])
        if is_after_story and max(after, default=0) <= max(before, default=0):
            yield from (Aside(n, "Transcriber's notes") for n in range(index, len(blocks)))
            return


def navigation(blocks: list[Block]) -> Iterator[Aside]:
    """Find the Previous and Next links of a chapter that was saved from the web."""
    for index, block in enumerate(blocks):
        if block.level or not 0 < block.words <= 20 or re.search('[!?"“„]|\\.$', block.text):
            continue
        words = fold(block.text)
        phrases = _NAVIGATION.findall(words)
        has_arrow = bool(_ARROW.search(block.text))
        if phrases and " ".join(phrases) == words:
            # Pasted as text, the links are gone, and `Next` or `Home` alone could be story.
            steps = [p for p in phrases if re.fullmatch(f"{_STEP} (?:chapter|kapitola)", p)]
            is_row = len(set(phrases)) > 1 and bool(steps or re.search("[|·•/<>«»←→]", block.text))
            is_step = bool(steps) and block.label.kind is LabelKind.PLAIN
            found = block.linked or is_row or (is_step and (has_arrow or _at_edge(blocks, index)))
        else:
            is_step = bool(re.match(rf"{_STEP} (?:{_UNIT} )?", words)) and ":" in block.text
            is_pair = len(re.findall(rf"(?i)\b{_STEP}(?: {_UNIT})?:", block.text)) > 1
            found = (block.linked and (has_arrow or is_step)) or (is_pair and "|" in block.text)
        if found:
            yield Aside(index, "Navigation links")


def _at_edge(blocks: list[Block], index: int) -> bool:
    """Say whether no prose parts a line from the start or the end of its chapter."""
    for side in (blocks[max(index - 4, 0) : index][::-1], blocks[index + 1 : index + 5]):
        nearest = next((block for block in side if _is_heading(block) or block.is_prose), None)
        if not nearest or _is_heading(nearest):
            return True
    return False


def _is_heading(block: Block) -> bool:
    is_labelled = block.label.kind.heads_story and not block.label.may_be_sentence
    return (bool(block.level) or is_labelled) and not _AUTHORS_NOTE.match(block.text)


def authors_notes(blocks: list[Block]) -> Iterator[Aside]:
    """Find notes to the readers: `A/N: …` anywhere, `Author's note: …` at a chapter's edge."""
    story = next((n for n, b in enumerate(blocks) if b.is_prose and not b.quoted), len(blocks))
    headings = [index for index, block in enumerate(blocks) if _is_heading(block)]
    for above, end in pairwise([-1, *headings, len(blocks)]):
        is_front = end < len(blocks) and above <= 0 and not blocks[0].label.kind.heads_story
        resume, at_top = 0, True
        for index in range(above + 1, end):
            block = blocks[index]
            if index < resume:
                continue
            is_quoting = index + 1 < end and blocks[index + 1].quoted
            is_summary = is_quoting and index < story and block.text in ("Summary", "Notes")
            if is_summary or _SITES_NOTE.match(block.text):
                resume = _end_of_quotation(blocks, index + 1, end)
            # Before the first chapter, a heading `Author's Note` has a section of its own.
            elif not (is_front and block.label.kind is LabelKind.MATTER):
                resume = _end_of_note(blocks, index, end, at_top)
                if resume > index and len(block.lines) > 1:
                    # The story may go on in the same paragraph, after a line break.
                    yield Aside(index, "Authors' notes", _FIRST_LINE)
                    resume, at_top = 0, False
            yield from (Aside(place, "Authors' notes") for place in range(index, resume))
            at_top = at_top and (index < resume or not block.is_prose)


def _end_of_quotation(blocks: list[Block], start: int, end: int) -> int:
    return next((index for index in range(start, end) if not blocks[index].quoted), end)


def _end_of_note(blocks: list[Block], start: int, end: int, at_top: bool) -> int:
    """Return where a typed note ends; `start` if there is none, or if it may be story."""
    if not (note := _AUTHORS_NOTE.match(blocks[start].text)):
        return start
    # A label on a line of its own is followed by its note.
    stop = min(start + (1 if note["alone"] is None else 2), end)
    while stop < end and _TO_READERS.search(blocks[stop].text):
        stop += 1
    rest = blocks[stop : min(end, stop + _MAX_NOTE_WORDS)]
    is_last = words_in(rest) < _MAX_NOTE_WORDS and all(b.role is BlockRole.TEXT for b in rest)
    if is_last and blocks[start].level and not at_top:
        return end
    at_bottom = not any(block.is_prose for block in rest)
    return stop if note["sure"] or at_top or at_bottom else start
