"""From a draft's paragraphs to its chapters, with an account of all that is not in them."""

import re
from dataclasses import replace
from itertools import pairwise
from statistics import median

from inkreel.manuscripts.draft import Block, Draft, Role, ends_sentence, excerpt, fold, merged
from inkreel.manuscripts.labels import Kind, read_label
from inkreel.manuscripts.manuscript import ManuscriptChapter
from inkreel.manuscripts.structure import title_page
from inkreel.manuscripts.structure.outline import Rank, Section, outline
from inkreel.prose.languages import Terms
from inkreel.prose.markup import SCENE_BREAK, from_runs

_OPENING_WORDS = 60
_WORTH_A_WARNING = 300
_BRIEF_MATTER = re.compile("dedication|epigraph|venovani|motto|copyright.*|title ?page|cover")
_THE_END = ("the end", "end", "finis", "konec")


def verbatim_chapters(draft: Draft) -> list[ManuscriptChapter]:
    chapters: list[tuple[str, list[str]]] = []
    for block in draft.blocks:
        if block.level or not chapters:
            chapters.append(("".join(run.text for run in block.runs) if block.level else "", []))
        if not block.level:
            chapters[-1][1].append(
                SCENE_BREAK if block.role is Role.BREAK else from_runs(block.runs)
            )
    return [ManuscriptChapter(title, "\n\n".join(lines)) for title, lines in chapters]


def find_chapters(draft: Draft, terms: Terms) -> list[ManuscriptChapter]:
    """Return the chapters. What is left out, and the title page's facts, are noted in `draft`."""
    sections = outline(draft.blocks, draft.title)
    sizes = [_words(s.body) for s in sections if s.rank is Rank.CHAPTER and s.body]
    if not sizes:
        found = _without_headings(sections, draft)
    else:
        _read_title_page(sections, draft)
        if median(sizes) >= _WORTH_A_WARNING or max(sizes) >= 10 * _WORTH_A_WARNING:
            _mark_display_pages(sections)
            _mark_display_pages(sections[::-1])
        least = min(_OPENING_WORDS, median(sizes) / 2)
        first = next(s.heading for s in sections if s.rank is Rank.CHAPTER)
        first_is_missing = first is not None and first.label.number == 2
        found = []
        for section in sections:
            untitled = "" if first_is_missing or found else terms.prologue
            found += _chapters_in(
                section, draft, 0 if not untitled and not found else least, untitled
            )
    if found:
        _drop_closing_matter(found[-1][1], draft)
    pause = _telling_gap(draft.blocks)
    chapters = []
    number = 0
    for title, body in found:
        number += read_label(title).kind is not Kind.NAMED
        text = _text(body, draft, pause)
        chapters.append(ManuscriptChapter(title or f"{terms.chapter} {number}", text))
        if not title:
            draft.counted_titles.add(chapters[-1].title)
    return chapters


def _words(body: list[Block]) -> int:
    return sum(block.words for block in body)


def _mark_display_pages(sections: list[Section]) -> None:
    """At either end of a book, a heading over a few lines with no prose is no chapter."""
    for section in sections:
        if section.rank is Rank.CHAPTER:
            start, end = title_page.story_span(section.body)
            if (
                section.kind is not Kind.PLAIN
                or start < end
                or _words(section.body) > _OPENING_WORDS
            ):
                return
            section.rank = Rank.MATTER if section.body else section.rank


def _read_title_page(sections: list[Section], draft: Draft) -> None:
    named = next((section for section in sections if section.names_book), None)
    front = sections[0].body + (named.body if named else [])
    styled = any(block.role is Role.TITLE for block in front)
    shown = named.title if named and not styled else title_page.find_title(front, draft.name)
    draft.title = draft.title or shown
    draft.author = draft.author or title_page.find_author(front)


def _chapters_in(
    section: Section, draft: Draft, least: float, untitled: str
) -> list[tuple[str, list[Block]]]:
    title, body = section.title, section.body
    if section.rank is Rank.CHAPTER or (section.kind is Kind.NAMED and _words(body)):
        if _words(body):
            return [(title, body)]
        if section.kind in (Kind.CHAPTER, Kind.NUMBER) or not title:
            name = f"“{title}”" if title else "A chapter without a heading"
            draft.warnings.append(f"{name} has no text. It is kept as an empty chapter.")
            return [(title, body)]
        draft.skip("Headings with no text", title)
        draft.warnings.append(f"The heading “{title}” has no text under it, and was left out.")
        return []
    if section.rank is Rank.MATTER:
        _skip_matter(section, draft)
        return []
    what = "Part headings" if section.rank is Rank.PART else "Front matter"
    start, end = title_page.story_span(body)
    if start == end or _words(body[start:end]) < least:
        _skip_but_title(what, title, body, draft)
        _warn_if_long(
            f"The text before a chapter, “{excerpt(body[0].text)}”," if body else "", body, draft
        )
        return []
    if section.rank is Rank.PART:
        return [(title, body)]
    _skip_but_title(what, title, body[:start] + body[end:], draft)
    draft.warnings.append(
        f"The text before the first heading, “{excerpt(body[start].text)}”, is kept as a chapter "
        "of its own. If it is not part of the story, put the heading “Preface” above it."
    )
    return [(untitled, body[start:end])]


def _skip_but_title(what: str, heading: str, body: list[Block], draft: Draft) -> None:
    """The line that became the book's title is not left out."""
    lines = [heading, *(block.text for block in body)]
    if draft.title and draft.title in lines:
        lines.remove(draft.title)
    draft.skip(what, " ".join(lines))


def _skip_matter(section: Section, draft: Draft) -> None:
    draft.skip(section.title, section.title)
    draft.skip(section.title, section.body)
    _warn_if_long(f"“{section.title}”", section.body, draft)


def _warn_if_long(name: str, body: list[Block], draft: Draft) -> None:
    if _words(body) >= _WORTH_A_WARNING:
        draft.warnings.append(
            f"{name} was left out as front or back matter ({_words(body):,} words). If it is part "
            "of the story, head it “Prologue”, “Epilogue” or with a chapter number."
        )


def _without_headings(sections: list[Section], draft: Draft) -> list[tuple[str, list[Block]]]:
    """Make chapters of a text in which no chapter heading has any text under it."""
    longest = max(sections, key=lambda section: _words(section.body))
    story = sections[0] if sections[0].prose_words > longest.prose_words / 4 else longest
    title, body = story.title, story.body
    if story.heading and _BRIEF_MATTER.fullmatch(story.heading.label.word) and len(body) > 1:
        # Nothing marks where a dedication ends and the story begins but its first paragraph.
        draft.skip(title, f"{title} {body[0].text}")
        title, body = "", body[1:]
    elif story is sections[0]:
        top = title_page.title_lines(body)
        title = title_page.find_title(body[:top])
        draft.author = draft.author or title_page.find_author(body[:top])
        if top > 1 or any(block.role is Role.TITLE for block in body[:top]):
            draft.title = draft.title or title
        if title or top > 1:
            heading = next((block for block in body[:top] if block.text == title), None)
            draft.skip("Front matter", (block for block in body[:top] if block is not heading))
            body = body[top:]
    found: list[tuple[str, list[Block]]] = []
    for section in sections:
        if section is not story:
            found += _chapters_in(section, draft, _OPENING_WORDS, "")
            continue
        starts = [0] + [n for n, block in enumerate(body) if n and block.opens_file]
        for start, end in pairwise([*starts, len(body)]):
            found.append(("" if start else title, body[start:end]))
    return found


def _drop_closing_matter(body: list[Block], draft: Draft) -> None:
    """Take an imprint, or a few lines after `The End`, off the last chapter."""
    end = len(body)
    words = 0
    has_imprint = False
    for index in range(len(body) - 1, 0, -1):
        block, above = body[index], body[index - 1]
        words += block.words
        if words > _WORTH_A_WARNING:
            break
        closed = fold(above.text) in _THE_END and (above.text.isupper() or above.text[-1] != ".")
        imprint = title_page.is_imprint(block) and not re.search('["“„]', block.text)
        has_imprint |= imprint
        if closed or (imprint and index == end - 1) or (has_imprint and block.opens_file):
            end = index
    draft.skip("Back matter", body[end:])
    del body[end:]


def _telling_gap(blocks: list[Block]) -> int | None:
    """Return how much blank space is a scene break, in a book that has no other mark for one."""
    gaps = [block.gap for last, block in pairwise(blocks) if _between_sentences(last, block)]
    if len(gaps) < 12 or any(block.role is Role.BREAK for block in blocks):
        return None
    usual = int(median(gaps))
    pause = usual + 2 if usual else 1
    return pause if sum(gap >= pause for gap in gaps) <= len(gaps) / 8 else None


def _between_sentences(last: Block, block: Block) -> bool:
    prose = all(not b.level and len(b.lines) == 1 and ends_sentence(b.text) for b in (last, block))
    return prose and not block.look.new_page and not last.text.isupper()


def _text(body: list[Block], draft: Draft, pause: int | None) -> str:
    sections = _section_numbers(body)
    lines: list[str] = []
    for index, block in enumerate(body):
        is_break = block.role is Role.BREAK or index in sections
        paused = (
            pause and index and block.gap >= pause and _between_sentences(body[index - 1], block)
        )
        if (is_break or paused) and lines and lines[-1] != SCENE_BREAK:
            lines.append(SCENE_BREAK)
        if index in sections:
            draft.skip("Section numbers, kept as scene breaks", block.text)
        elif not is_break and block.text:
            runs = (replace(run, bold=True) for run in block.runs) if block.level else block.runs
            lines.append(from_runs(merged(runs)))
    return "\n\n".join(lines[:-1] if lines[-1:] == [SCENE_BREAK] else lines)


def _section_numbers(body: list[Block]) -> set[int]:
    """Return the lines that only number the scenes of a chapter."""
    numbers = {
        index: label.number
        for index, block in enumerate(body)
        if (label := read_label(block.text)).kind is Kind.NUMBER
        and not (label.title or label.word)
        and (block.level or label.notation != "words")
    }
    values = list(numbers.values())
    counted = len(values) > 1 and values in [list(range(n, n + len(values))) for n in (1, 2)]
    apart = all(second - first > 1 for first, second in pairwise(numbers))
    found = {index for index in numbers if body[index].level or (counted and apart)}
    return found if len(found) < sum(bool(block.text) for block in body) else set()
