"""From a parsed file's sections to chapters: which are kept, their titles, and their text."""

import re
from dataclasses import replace
from itertools import pairwise
from statistics import median

from inkreel.manuscripts.checks import LARGE_LOSS_WORDS
from inkreel.manuscripts.labels import LabelKind, read_label
from inkreel.manuscripts.lines import ends_sentence, excerpt
from inkreel.manuscripts.manuscript import ManuscriptChapter
from inkreel.manuscripts.parsed_file import Block, BlockRole, ParsedFile, merge_runs, words_in
from inkreel.manuscripts.structure import front_matter
from inkreel.manuscripts.structure.contents import CONTENTS
from inkreel.manuscripts.structure.outline import OutlineSection, Rank, outline
from inkreel.manuscripts.structure.titles import drop_repeated_titles
from inkreel.text.languages import Terms
from inkreel.text.markup import SCENE_BREAK, from_runs

_BRIEF_WORDS = 60
_ONE_PARAGRAPH = re.compile("dedication|epigraph|venovani|motto|copyright.*|title ?page|cover")


def verbatim_chapters(parsed: ParsedFile) -> list[ManuscriptChapter]:
    chapters: list[tuple[str, list[str]]] = []
    for block in parsed.blocks:
        if block.level or not chapters:
            chapters.append((block.raw if block.level else "", []))
        if not block.level:
            line = SCENE_BREAK if block.role is BlockRole.BREAK else from_runs(block.runs)
            chapters[-1][1].append(line)
    return [ManuscriptChapter(title, "\n\n".join(lines)) for title, lines in chapters]


def find_chapters(parsed: ParsedFile, terms: Terms) -> list[ManuscriptChapter]:
    """Return the chapters. What is left out, and the title page's facts, are noted in `parsed`."""
    drop_repeated_titles(parsed)
    sections = outline(parsed.blocks, parsed.title)
    if any(s.rank is Rank.CHAPTER and s.kind is not LabelKind.MATTER and s.body for s in sections):
        _read_title_page(sections, parsed)
    else:
        sections = _without_headings(sections, parsed)
    if last := next((s for s in reversed(sections) if s.rank is Rank.CHAPTER), None):
        end = front_matter.start_of_closing_matter(last.body)
        parsed.skip("Back matter", last.body[end:])
        del last.body[end:]
    pause = _scene_break_gap(parsed.blocks)
    chapters = []
    count = 0
    for section in _story_sections(sections, parsed, terms):
        if not read_label(section.title).kind.is_extra:
            count += 1
        title = section.title or f"{terms.chapter} {section.listed_as or count}"
        chapters.append(ManuscriptChapter(title, _text(section.body, parsed, pause)))
        if not section.title and not section.listed_as:
            parsed.counted_titles.add(title)
    return chapters


def _read_title_page(sections: list[OutlineSection], parsed: ParsedFile) -> None:
    title_section = next((section for section in sections if section.names_book), None)
    front = sections[0].body + (title_section.body if title_section else [])
    styled = any(block.is_title for block in front)
    shown = front_matter.find_title(front, parsed.name)
    if title_section and not styled:
        shown = title_section.title
    sections[0].names_book = not title_section
    parsed.title = parsed.title or shown
    parsed.author = parsed.author or front_matter.find_author(front)


def _without_headings(sections: list[OutlineSection], parsed: ParsedFile) -> list[OutlineSection]:
    """Make chapters, one to a file, of a text in which no chapter heading has any text under it."""
    longest = max(sections, key=lambda section: words_in(section.body))
    story = sections[0] if sections[0].prose_words > longest.prose_words / 4 else longest
    title, body = story.title, story.body
    if _ONE_PARAGRAPH.fullmatch(story.label.word) and len(body) > 1:
        # Nothing marks where a dedication ends and the story begins but its first paragraph.
        parsed.skip(title, f"{title} {body[0].text}")
        title, body = "", body[1:]
    elif story is sections[0]:
        top = front_matter.title_lines(body, bool(parsed.title))
        front, body = body[:top], body[top:]
        title = front_matter.find_title(front)
        parsed.author = parsed.author or front_matter.find_author(front)
        if top > 1 or any(block.is_title for block in front):
            parsed.title = parsed.title or title
        _skip_but_title("Front matter", [block.text for block in front], title, parsed)
    starts = [0] + [index for index, block in enumerate(body) if index and block.opens_file]
    files = [
        OutlineSection("" if start else title, Rank.CHAPTER, body[start:end])
        for start, end in pairwise([*starts, len(body)])
    ]
    place = next(index for index, section in enumerate(sections) if section is story)
    return [*sections[:place], *files, *sections[place + 1 :]]


def _story_sections(
    sections: list[OutlineSection], parsed: ParsedFile, terms: Terms
) -> list[OutlineSection]:
    """Decide for each section whether it is a chapter, begins the next one, or is left out."""
    chapters = [section for section in sections if section.rank is Rank.CHAPTER]
    usual = median([words_in(section.body) for section in chapters if section.body] or [0])
    _mark_display_pages(chapters, usual)
    _mark_display_pages(chapters[::-1], usual)
    brief = min(_BRIEF_WORDS, usual / 2)
    first_is_missing = bool(chapters) and chapters[0].label.number == 2
    story_sections: list[OutlineSection] = []
    epigraph: list[Block] = []
    for section in sections:
        body = section.body
        if section.rank is Rank.MATTER:
            _skip_section(section.title, section, body, parsed)
        elif section.rank in (Rank.OPENING, Rank.BOOK_TITLE):
            if story := _opening_story(section, 0 if first_is_missing else brief, parsed):
                title = "" if first_is_missing or story_sections else terms.prologue
                story_sections.append(OutlineSection(title, Rank.CHAPTER, story))
        elif section.rank is Rank.PART and not _has_story(section, brief):
            # Lines that are no prose are the rest of its title.
            prose = (n for n, b in enumerate(body) if b.is_prose and not b.text.isupper())
            start = next(prose, len(body))
            _skip_section("Part headings", section, body[:start], parsed)
            epigraph += body[start:]
        elif words_in(body) or _keeps_its_place(section, parsed):
            story_sections.append(replace(section, body=epigraph + body))
            epigraph = []
    parsed.skip("Part headings", epigraph)
    return story_sections


def _has_story(part: OutlineSection, brief: float) -> bool:
    start, end = front_matter.story_span(part.body)
    prose = [block for block in part.body[start:end] if not block.text.isupper()]
    return bool(prose) and (part.kind is LabelKind.NAMED or words_in(prose) >= brief)


def _opening_story(section: OutlineSection, brief: float, parsed: ParsedFile) -> list[Block]:
    """Return the prose before the first chapter, and leave out the title page around it.

    Brief prose is front matter only in the company of more, or if it is set as an epigraph is.
    """
    body = section.body
    start, end = front_matter.story_span(body)
    if start < end and words_in(body[start:end]) < brief:
        is_epigraph = body[end - 1].italic or body[end - 1].quoted or end < len(body)
        if is_epigraph or CONTENTS in parsed.left_out or any(map(front_matter.is_imprint, body)):
            start = end
    _skip_section("Front matter", section, body[:start] + body[end:], parsed)
    if start < end:
        parsed.warnings.append(
            f"The text before the first heading, “{excerpt(body[start].text)}”, is kept as a "
            "chapter of its own. If it is not part of the story, take it out of the book."
        )
    return body[start:end]


def _mark_display_pages(chapters: list[OutlineSection], usual_words: float) -> None:
    """Rank as matter the leading sections that hold only an imprint or a few bare lines."""
    for section in chapters[:-1]:
        start, end = front_matter.story_span(section.body)
        has_imprint = any(map(front_matter.is_imprint, section.body))
        is_imprint = has_imprint and words_in(section.body[start:end]) < _BRIEF_WORDS
        has_verse = any(block.is_prose and len(block.lines) > 1 for block in section.body)
        is_slight = words_in(section.body) <= min(_BRIEF_WORDS, usual_words / 5)
        is_bare = is_slight and start == end and not has_verse
        if section.kind not in (LabelKind.PLAIN, LabelKind.MATTER) or not (is_imprint or is_bare):
            return
        if section.body and section.title:
            section.rank = Rank.MATTER


def _keeps_its_place(empty: OutlineSection, parsed: ParsedFile) -> bool:
    """Warn of an empty chapter, and say if it stays: a numbered one does, so that none shifts."""
    if empty.kind.is_numbered_chapter or not empty.title:
        name = f"“{empty.title}”" if empty.title else "A chapter without a heading"
        parsed.warnings.append(f"{name} has no text. It is kept as an empty chapter.")
        return True
    parsed.skip("Headings with no text", empty.title)
    parsed.warnings.append(f"The heading “{empty.title}” has no text under it, and was left out.")
    return False


def _skip_section(
    what: str, section: OutlineSection, body: list[Block], parsed: ParsedFile
) -> None:
    """Record a section's heading and this part of its body as left out."""
    lines = [section.title, *(block.text for block in body)]
    _skip_but_title(what, lines, parsed.title if section.names_book else "", parsed)
    if (words := words_in(body)) >= LARGE_LOSS_WORDS:
        parsed.warnings.append(
            f"“{what}” was left out ({words:,} words). If it is part of the story, head it "
            "“Prologue”, “Epilogue” or with a chapter number."
        )


def _skip_but_title(what: str, lines: list[str], title: str, parsed: ParsedFile) -> None:
    """Record lines as left out, except the one that became a title."""
    if title in lines:
        lines.remove(title)
    parsed.skip(what, " ".join(lines))


def _scene_break_gap(blocks: list[Block]) -> int | None:
    """Return how much blank space is a scene break, in a book that has no other mark for one."""
    gaps = [block.gap for last, block in pairwise(blocks) if _between_sentences(last, block)]
    if len(gaps) < 12 or any(block.role is BlockRole.BREAK for block in blocks):
        return None
    usual = int(median(gaps))
    pause = usual + 2 if usual else 1
    return pause if sum(gap >= pause for gap in gaps) <= len(gaps) / 8 else None


def _between_sentences(last: Block, block: Block) -> bool:
    prose = all(not b.level and len(b.lines) == 1 and ends_sentence(b.text) for b in (last, block))
    return prose and not block.look.new_page and not last.text.isupper()


def _text(body: list[Block], parsed: ParsedFile, pause: int | None) -> str:
    sections = _section_numbers(body)
    lines: list[str] = []
    for index, block in enumerate(body):
        is_break = block.role is BlockRole.BREAK or index in sections
        has_gap = pause and index and block.gap >= pause
        is_paused = has_gap and _between_sentences(body[index - 1], block)
        if (is_break or is_paused) and lines and lines[-1] != SCENE_BREAK:
            lines.append(SCENE_BREAK)
        if index in sections:
            parsed.skip("Section numbers, kept as scene breaks", block.text)
        elif not is_break and block.text:
            runs = (replace(run, bold=True) for run in block.runs) if block.level else block.runs
            lines.append(from_runs(merge_runs(runs)))
    return "\n\n".join(lines[:-1] if lines[-1:] == [SCENE_BREAK] else lines)


def _section_numbers(body: list[Block]) -> set[int]:
    """Return the lines that only number the scenes of a chapter."""
    numbers = {
        index: label.number
        for index, block in enumerate(body)
        if (label := block.label).kind is LabelKind.NUMBER
        and not (label.title or label.word)
        and (block.level or label.notation != "words")
    }
    values = list(numbers.values())
    counted = len(values) > 1 and values in [list(range(n, n + len(values))) for n in (1, 2)]
    apart = all(second - first > 1 for first, second in pairwise(numbers))
    found = {index for index in numbers if body[index].level or (counted and apart)}
    return found if len(found) < sum(bool(block.text) for block in body) else set()
