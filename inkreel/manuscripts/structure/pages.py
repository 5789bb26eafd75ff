"""Undoing what pages did to a text: their numbers, running heads, and cuts in mid-sentence."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from inkreel.manuscripts.labels import LabelKind
from inkreel.manuscripts.lines import ends_sentence, fold
from inkreel.manuscripts.parsed_file import Aside, Block, ParsedFile, merge_runs
from inkreel.text.markup import StyledText

_PAGE_MARK = re.compile(r"\[(?:Pg|Page|p\.|str\.) ?[\divxlc]{1,6}\]")
# `12`, `- 12 -`, `Page 12 of 30`, `HIGH WATER 12`, `12 HIGH WATER`
_NUMBERED = re.compile(
    r"(?i)(?P<before>\D*?|.*\D )\b(?P<number>[0-9]{1,4})"
    r"(?: ?(?:of|ze?|/) ?[0-9]{1,4})?(?P<after>\W*|(?<=^.{1})\D*|(?<=^.{2})\D*|(?<=^.{3})\D*)"
)
_SAYS_PAGE = re.compile(r"(?i)\W*(?:page|pg|p|strana|stránka|str)\b\.? ?\d|\D+ / \D+ / \d+$")
_CUT_AT_LINE_END = re.compile(r"\b([^\W\d_]+)-\n([^\W\d_]+)")
_CUT_ANYWHERE = re.compile(r"\b([^\W\d_]+)-\s+([^\W\d_]+)")
_AFTER_OPEN_HYPHEN = {"and", "or", "to", "a", "i", "nebo", "či", "až"}
_LONE_CAPITAL = re.compile('["“„‘]?[A-ZÁČĎÉÍŇÓŘŠŤÚÝŽ]')
_ONE_LETTER_WORDS = "aikosuvz"
_SHORT_LINE = 90
_LONG_ENOUGH_TO_WRAP = 40


def page_marks(blocks: list[Block]) -> Iterator[Aside]:
    """Find `[Pg 12]` within a paragraph."""
    for index, block in enumerate(blocks):
        if _PAGE_MARK.search(block.text) and not _PAGE_MARK.fullmatch(block.text):
            yield Aside(index, "Page numbers", _PAGE_MARK)


def undo_pages(parsed: ParsedFile) -> None:
    """Leave out page numbers and running heads, and rejoin what they and the pages cut."""
    blocks = parsed.blocks
    cutting = _cutting_a_sentence(blocks)
    numbers = _page_numbers(blocks, cutting)
    margin_lines = numbers | _running_heads(blocks, cutting, numbers)
    paged = len(margin_lines) > 1 and (bool(margin_lines & cutting) or _often_cut(blocks))
    paragraphs: list[list[Block]] = []
    for index, block in enumerate(blocks):
        page_turned = index - 1 in margin_lines or block.look.new_page
        if index in margin_lines:
            is_number = index in numbers and _words_beside_number(block) in ("", "page", "strana")
            parsed.skip("Page numbers" if is_number else "Running heads", [block])
        elif paragraphs and _continues(paragraphs[-1][-1], block, page_turned, paged):
            paragraphs[-1].append(block)
        else:
            paragraphs.append([replace(block, gap=0) if index - 1 in margin_lines else block])
    joined = [_join_blocks(pieces) for pieces in paragraphs]
    parsed.blocks = _join_drop_caps(_rejoin_hyphenated(joined, paged))


def _is_unfinished(block: Block) -> bool:
    last = block.text[-1:]
    if not block.is_body_text or block.text.isupper():
        return False
    is_wrapped = len(block.text) >= _LONG_ENOUGH_TO_WRAP and (last.isalpha() or last in (",", ";"))
    return is_wrapped or last == "-"


def _often_cut(blocks: list[Block]) -> bool:
    cuts = sum(_is_unfinished(a) and b.text[:1].islower() for a, b in pairwise(blocks))
    return cuts > max(2, len(blocks) / 50)


def _may_be_margin_line(block: Block) -> bool:
    text = block.text
    short = 0 < len(text) <= _SHORT_LINE and block.is_body_text
    return short and not text[0].islower() and (not ends_sentence(text) or text.isupper())


def _cutting_a_sentence(blocks: list[Block]) -> set[int]:
    """Return the short lines, up to three together, that stand in the middle of a sentence."""
    cutting: set[int] = set()
    for index, block in enumerate(blocks):
        if not _is_unfinished(block):
            continue
        for after in range(index + 1, min(index + 5, len(blocks))):
            if not _may_be_margin_line(blocks[after]):
                if blocks[after].text[:1].islower():
                    cutting.update(range(index + 1, after))
                break
    return cutting


def _words_beside_number(block: Block) -> str:
    found = _NUMBERED.fullmatch(block.text)
    return fold(f"{found['before']} {found['after']}") if found else ""


def _counting_series(blocks: list[Block]) -> Iterator[list[tuple[int, int]]]:
    """Yield the places and numbers of short lines that are alike but for a rising number."""
    ending_in: dict[tuple[str, int], list[tuple[int, int]]] = {}
    for index, block in enumerate(blocks):
        is_label = block.label.word and not block.label.title
        is_candidate = _may_be_margin_line(block) and not is_label
        if is_candidate and (found := _NUMBERED.fullmatch(block.text)):
            words, number = _words_beside_number(block), int(found["number"])
            earlier = [(words, number - step) for step in (1, 2, 3, 4)]
            series = next((ending_in.pop(key) for key in earlier if key in ending_in), [])
            if (words, number) in ending_in:
                yield ending_in[words, number]
            series.append((index, number))
            ending_in[words, number] = series
    yield from ending_in.values()


def _page_numbers(blocks: list[Block], cutting: set[int]) -> set[int]:
    """Return the lines that count pages, with or without a running head beside the number."""
    title = {fold(block.text[:_SHORT_LINE]) for block in blocks[:2]}
    title.add(fold(" ".join(block.text for block in blocks[:2])[:200]))
    has_chapters = any(b.level or b.label.kind is LabelKind.CHAPTER for b in blocks)
    uses = Counter(block.text for block in blocks if block.words == 1)
    found = {index for index, block in enumerate(blocks) if _PAGE_MARK.fullmatch(block.text)}
    for series in _counting_series(blocks):
        places, count = [index for index, _ in series], len(series)
        first, first_number = blocks[places[0]], series[0][1]
        words = _words_beside_number(first)
        cuts = sum(index in cutting for index in places)
        at_page_edge = sum(blocks[n + 1].look.new_page for n in places if n + 1 < len(blocks))
        if _SAYS_PAGE.match(first.text):
            is_pages = count > 1 or cuts > 0 or bool(re.search(r"\d\D+\d", first.text))
        elif words:
            min_cuts = 2 if count < 3 else max(count / 5, 1)
            is_pages = count > 1 and (cuts >= min_cuts or words in title)
        else:
            # Sections start at 1 under a heading, and years are larger.
            amid_prose = all(index and blocks[index - 1].is_prose for index in places)
            counts_on = has_chapters and amid_prose and count > 1 and first_number < 1000
            counts_on = counts_on and all(uses[blocks[index].text] < 2 for index in places)
            is_pages = counts_on or cuts >= count / 5 or at_page_edge > count / 2
        if is_pages:
            found.update(places)
    return found


def _running_heads(blocks: list[Block], cutting: set[int], numbers: set[int]) -> set[int]:
    """Return the lines that recur at the edges of pages."""
    alike: dict[str, list[int]] = {}
    for index, block in enumerate(blocks):
        if _may_be_margin_line(block) and index not in numbers:
            alike.setdefault(fold(block.text), []).append(index)
    titles = {fold(b.text) for n, b in enumerate(blocks) if b.level or n < 3}
    heads: set[int] = set()
    for words, places in alike.items():
        at_edge = [
            index
            for index in places
            if {index - 1, index + 1} & numbers
            or (index in cutting and (blocks[index].look.new_page or words in titles))
        ]
        if words and len(at_edge) >= len(places) / 4 and len(places) + len(at_edge) > 2:
            # The first of them may be the very heading or title that the others repeat.
            first = places[0]
            is_plain = blocks[first].label.kind is LabelKind.PLAIN
            is_head = first in cutting or (first in at_edge and is_plain)
            heads.update(places if is_head and first else places[1:])
    return heads


def _continues(last: Block, block: Block, page_turned: bool, paged: bool) -> bool:
    if not block.is_body_text or not _is_unfinished(last):
        return False
    if block.text[:1].islower():
        return page_turned or paged
    heading = block.label.kind is not LabelKind.PLAIN or not ends_sentence(block.text)
    return paged and not heading and len(last.text) > _SHORT_LINE


def _join_blocks(pieces: list[Block]) -> Block:
    if len(pieces) == 1:
        return pieces[0]
    runs = list(pieces[0].runs)
    for last, piece in pairwise(pieces):
        runs += [replace(runs[-1], text="\n" if last.text.endswith("-") else " "), *piece.runs]
    return replace(pieces[0], runs=merge_runs(runs))


def _join_drop_caps(blocks: list[Block]) -> list[Block]:
    """Join a capital left on a line of its own, as text copied from pages has it, to its word."""
    joined: list[Block] = []
    known: set[str] = set()
    for block in blocks:
        cap = joined[-1] if joined else Block()
        rest = re.match(r"[^\W\d_]+", block.text)
        lone = _LONE_CAPITAL.fullmatch(cap.text) and not cap.level and not block.level
        if not (lone and rest and rest[0].islower()):
            joined.append(block)
            continue
        known = known or {word for b in blocks for word in re.findall(r"\w+", b.text.lower())}
        letter = cap.text[-1].lower()
        is_word = letter in _ONE_LETTER_WORDS and letter + rest[0] not in known
        first = replace(block.runs[0], text=cap.text + (" " if is_word else ""))
        joined[-1] = replace(cap, runs=merge_runs([first, *block.runs]), look=block.look)
    return joined


def _rejoin_hyphenated(blocks: list[Block], paged: bool) -> list[Block]:
    """Close up words cut at a line's end. The book's own spelling says if the hyphen stays."""
    cut = _CUT_ANYWHERE if paged else _CUT_AT_LINE_END
    raw = "\n\n".join(block.raw for block in blocks).lower()
    halves = cut.findall(raw) if paged or "-\n" in raw else []
    if not halves:
        return blocks
    known = set(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", cut.sub(" ", raw)))
    closed = sum(left + right in known for left, right in halves)
    typeset = paged or closed > sum(f"{left}-{right}" in known for left, right in halves)

    def rejoin(found: re.Match[str]) -> str:
        left, right = found[1].lower(), found[2].lower()
        if right in _AFTER_OPEN_HYPHEN and left + right not in known:
            return found[0]
        compound = f"{left}-{right}" in known or (found[2][0].isupper() and not found[1].isupper())
        if not compound and left + right not in known:
            compound = not typeset or (len(left) > 3 and left in known)
        return f"{found[1]}{'-' if compound else ''}{found[2]}"

    def rejoin_in(run: StyledText) -> StyledText:
        return replace(run, text=cut.sub(rejoin, run.text))

    return [
        replace(block, runs=tuple(map(rejoin_in, block.runs))) if "- " in block.text else block
        for block in blocks
    ]
