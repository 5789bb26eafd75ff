"""Undoing what pages did to a text: their numbers, running heads, and cuts in mid-sentence."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from inkreel.manuscripts.draft import Block, Draft, Role, ends_sentence, fold, merged, without
from inkreel.manuscripts.labels import Kind, may_be_sentence, read_label
from inkreel.prose.markup import Run

_PAGE_NUMBER = re.compile(
    r"(?i)\W*(?:page|pg\.?|p\.|strana|stránka|str\.) ?\d{1,4}"
    r"(?: ?(?:of|z|ze|/) ?\d{1,4})?[-–—\] )]*"
)
_BARE_NUMBER = re.compile(r"[-–—\[( ]*([0-9]{1,4})(?: ?(?:of|z|/) ?\d{1,4})?[-–—\]) ]*")
_PAGE_MARK = re.compile(r"\[(?:Pg|Page|p\.|str\.) ?[\divxlc]{1,6}\]")
_EDGE_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
_CUT_AT_LINE_END = re.compile(r"\b([^\W\d_]+)-\n([^\W\d_]+)")
_CUT_ANYWHERE = re.compile(r"\b([^\W\d_]+)-\s+([^\W\d_]+)")
_AFTER_OPEN_HYPHEN = {"and", "or", "to", "a", "i", "nebo", "či", "až"}
_LONE_CAPITAL = re.compile('["“„‘]?[A-ZÁČĎÉÍŇÓŘŠŤÚÝŽ]')
_ONE_LETTER_WORDS = "aikosuvz"
_SHORT_LINE = 90
_LONG_ENOUGH_TO_WRAP = 40


def undo_pages(draft: Draft) -> None:
    blocks = [_without_page_marks(block, draft) for block in draft.blocks]
    blocks = [block for block in blocks if block.text or block.role is Role.BREAK or block.level]
    cutting = _cutting_a_sentence(blocks)
    numbers = _page_numbers(blocks, cutting)
    heads = _running_heads(blocks, cutting, numbers)
    draft.skip("Page numbers", (blocks[index] for index in sorted(numbers)))
    draft.skip("Running heads", (blocks[index] for index in sorted(heads)))
    furniture = numbers | heads
    paged = len(furniture) > 1 and (bool(furniture & cutting) or _often_cut(blocks))
    kept: list[list[Block]] = []
    for index, block in enumerate(blocks):
        if index in furniture:
            continue
        page_turned = index - 1 in furniture or block.look.new_page
        if kept and _goes_on(kept[-1][-1], block, page_turned, paged):
            kept[-1].append(block)
        else:
            kept.append([replace(block, gap=0) if index - 1 in furniture else block])
    draft.blocks = _join_drop_caps(_mend_hyphens([_joined(pieces) for pieces in kept], paged))


def _without_page_marks(block: Block, draft: Draft) -> Block:
    if _PAGE_NUMBER.fullmatch(block.text) or not (marks := _PAGE_MARK.findall(block.text)):
        return block
    draft.skip("Page numbers", " ".join(marks))
    return without(block, _PAGE_MARK)


def _is_unfinished(block: Block) -> bool:
    last = block.text[-1:]
    return (
        not block.level
        and (last.isalpha() or last in (",", "-", ";"))
        and (len(block.text) >= _LONG_ENOUGH_TO_WRAP or last == "-")
        and not block.text.isupper()
    )


def _often_cut(blocks: list[Block]) -> bool:
    cuts = sum(_is_unfinished(a) and b.text[:1].islower() for a, b in pairwise(blocks))
    return cuts > max(2, len(blocks) / 50)


def _may_be_furniture(block: Block) -> bool:
    text = block.text
    short = 0 < len(text) <= _SHORT_LINE and not block.level and not block.listed_as
    return short and not text[0].islower() and (not ends_sentence(text) or text.isupper())


def _cutting_a_sentence(blocks: list[Block]) -> set[int]:
    """Return the short lines, up to three together, that stand in the middle of a sentence."""
    cutting: set[int] = set()
    for index, block in enumerate(blocks):
        if not _is_unfinished(block):
            continue
        for after in range(index + 1, min(index + 5, len(blocks))):
            if not _may_be_furniture(blocks[after]):
                if blocks[after].text[:1].islower():
                    cutting.update(range(index + 1, after))
                break
    return cutting


def _page_numbers(blocks: list[Block], cutting: set[int]) -> set[int]:
    short = {index: block for index, block in enumerate(blocks) if _may_be_furniture(block)}
    found = {index for index, block in short.items() if _PAGE_NUMBER.fullmatch(block.text)}
    labels = [read_label(block.text) for block in blocks]
    chapters = [
        index
        for index, label in enumerate(labels)
        if blocks[index].level or (label.kind is Kind.CHAPTER and not may_be_sentence(label))
    ]
    chapters_before = Counter(chapters)
    passed = [0, *accumulate(chapters_before[index] for index in range(len(blocks)))]
    parts = [0, *accumulate(label.kind is Kind.PART for label in labels)]
    for series in _number_series(short):
        first, last = series[0], series[-1]
        cuts = sum(index in cutting for index in series)
        at_page_edge = sum(
            index + 1 < len(blocks) and blocks[index + 1].look.new_page for index in series
        )
        # Sections count afresh in each chapter, and a chapter's number stands right by its title.
        beside_heading = sum(
            bool(chapters_before[index - 1] or chapters_before[index + 1]) for index in series
        )
        opens = labels[first].number == 1 and (
            first == 0 or not ends_sentence(blocks[first - 1].text)
        )
        in_parts = parts[last] > parts[first] and not passed[first]
        across = passed[last] > passed[first] and beside_heading < len(series)
        across = across and not opens and not in_parts
        in_chapter = passed[first] and len(series) > 1 and not beside_heading
        spread = all(after - index > 1 for index, after in pairwise(series))
        no_sections = not blocks[first].text.isdigit() or 1 < int(blocks[first].text) < 1000
        stray = in_chapter and spread and no_sections
        if cuts >= len(series) / 5 or at_page_edge > len(series) / 2 or across or stray:
            found.update(series)
    return found


def _number_series(short: dict[int, Block]) -> Iterator[list[int]]:
    """Yield the lines that are a number alone, grouped into rising series."""
    ending_in: dict[int, list[int]] = {}
    for index, block in short.items():
        if number := _BARE_NUMBER.fullmatch(block.text):
            value = int(number[1])
            before = next((value - n for n in (1, 2, 3) if value - n in ending_in), None)
            series = [] if before is None else ending_in.pop(before)
            if value in ending_in:
                yield ending_in[value]
            series.append(index)
            ending_in[value] = series
    yield from ending_in.values()


def _running_heads(blocks: list[Block], cutting: set[int], numbers: set[int]) -> set[int]:
    alike: dict[str, list[int]] = {}
    for index, block in enumerate(blocks):
        if _may_be_furniture(block) and index not in numbers:
            label = read_label(block.text)
            bare_label = label.number is not None and label.word and not label.title
            key = fold(block.text if bare_label else _EDGE_NUMBER.sub("", block.text))
            alike.setdefault(key, []).append(index)
    alike.pop("", None)
    heads: set[int] = set()
    for places in alike.values():
        if len(places) < 2:
            continue
        betrayed = [
            index
            for index in places
            if index in cutting
            or {index - 1, index + 1} & numbers
            or (blocks[index].look.new_page and len(places) > 2 and _is_body_type(blocks[index]))
            or re.search(r"\S ?[/|] ?\d+$", blocks[index].text)
        ]
        texts = [blocks[index].text for index in places]
        numbered = [n for n in places if _EDGE_NUMBER.search(blocks[n].text)]
        counts_pages = len(set(texts)) > 2 and _names_the_book(texts[-1], blocks)
        if counts_pages or (len(betrayed) >= len(places) / 4 and len(places) + len(betrayed) > 2):
            # The first of them may be the very heading or title that the others repeat.
            first = places[0]
            genuine = first not in cutting and (first not in numbered or len(set(texts)) == 1)
            repeats_title = first > 0 and (first in betrayed and _is_plain(blocks[first]))
            heads.update(places[1:] if genuine and not repeats_title else places)
    return heads


def _is_plain(block: Block) -> bool:
    return read_label(block.text).kind is Kind.PLAIN


def _is_body_type(block: Block) -> bool:
    return _is_plain(block) and not block.bold and not block.look.size


def _names_the_book(head: str, blocks: list[Block]) -> bool:
    """Say whether a numbered line repeats the title that the text opens with."""
    name = fold(_EDGE_NUMBER.sub("", head))
    openings = (fold(block.text[:_SHORT_LINE]) for block in blocks[:2])
    return name in openings or name == fold(" ".join(block.text for block in blocks[:2])[:200])


def _goes_on(last: Block, block: Block, page_turned: bool, paged: bool) -> bool:
    if block.level or block.listed_as or not block.text or not _is_unfinished(last):
        return False
    if block.text[0].islower():
        return page_turned or paged
    heading = read_label(block.text).kind is not Kind.PLAIN or not ends_sentence(block.text)
    return paged and not heading and len(last.text) > _SHORT_LINE


def _joined(pieces: list[Block]) -> Block:
    if len(pieces) == 1:
        return pieces[0]
    runs = list(pieces[0].runs)
    for last, piece in pairwise(pieces):
        runs += [replace(runs[-1], text="\n" if last.text.endswith("-") else " "), *piece.runs]
    return replace(pieces[0], runs=merged(runs))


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
        joined[-1] = replace(cap, runs=merged([first, *block.runs]), look=block.look)
    return joined


def _mend_hyphens(blocks: list[Block], paged: bool) -> list[Block]:
    """Close up words cut at a line's end. The book's own spelling says if the hyphen stays."""
    cut = _CUT_ANYWHERE if paged else _CUT_AT_LINE_END
    raw = "\n\n".join("".join(run.text for run in block.runs) for block in blocks).lower()
    halves = cut.findall(raw) if paged or "-\n" in raw else []
    if not halves:
        return blocks
    known = set(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)*", cut.sub(" ", raw)))
    closed = sum(left + right in known for left, right in halves)
    typeset = paged or closed > sum(f"{left}-{right}" in known for left, right in halves)

    def mend(found: re.Match[str]) -> str:
        left, right = found[1].lower(), found[2].lower()
        if right in _AFTER_OPEN_HYPHEN and left + right not in known:
            return found[0]
        compound = f"{left}-{right}" in known or (found[2][0].isupper() and not found[1].isupper())
        if not compound and left + right not in known:
            compound = not typeset or (len(left) > 3 and left in known)
        return f"{found[1]}{'-' if compound else ''}{found[2]}"

    def mended(run: Run) -> Run:
        return replace(run, text=cut.sub(mend, run.text))

    return [
        replace(block, runs=tuple(map(mended, block.runs))) if "- " in block.text else block
        for block in blocks
    ]
