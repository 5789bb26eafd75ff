"""EPUB into paragraphs: the spine gives their order, and the contents say where chapters begin."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import unquote

from inkreel.manuscripts.labels import LabelKind, read_label
from inkreel.manuscripts.lines import ends_sentence, fold
from inkreel.manuscripts.parsed_file import Block, BlockRole, ParsedFile
from inkreel.manuscripts.readers.archive import Archive
from inkreel.manuscripts.readers.epub_package import Package, SpineItem, TocEntry
from inkreel.manuscripts.readers.html import PageReader, text_pieces
from inkreel.manuscripts.readers.html_semantics import ESSAY_TYPES, STORY_TYPES, types_of
from inkreel.manuscripts.readers.xml_tree import Element, find_all, text_of
from inkreel.manuscripts.structure.titles import heading_at
from inkreel.text.markup import StyledText

_XHTML = "application/xhtml+xml"
_MATTER_NAME = re.compile(
    r"(?:\w*\d )?(?:cover|title ?page|half ?title(?:page)?|(?:un)?copyright|dedication|colophon"
    r"|imprint|toc|contents|acknowledge?ments?|about ?(?:the ?)?author|also ?by|tiraz"
    r"|obalka)(?: page)?"
)
_STOCK_LABEL = re.compile(
    r"start|begin(?:ning)?|unknown|untitled|text|zacatek|(?:page|strana) \d+|section ?0\d+|"
)
_MATTER_WORDS = 400
_BELOW_CONTENTS = 20
_STORY = (LabelKind.CHAPTER, LabelKind.NAMED, LabelKind.PART)


def is_epub(archive: Archive) -> bool:
    has_package = any(member.lower().endswith(".opf") for member in archive.members)
    return has_package or bool(archive.find("META-INF/container.xml"))


def read_epub(archive: Archive) -> ParsedFile:
    package = Package.of(archive)
    pages = package.pages()
    parsed = package.metadata()
    entries = package.entries()
    listed = {entry.member: read_label(entry.label).kind for entry in reversed(entries)}
    navigation, guide = package.navigation_page(), package.guide()
    reader = PageReader(parsed)
    for page in pages:
        root = package.read_page(page.member)
        parsed.source += text_pieces(root)
        if what := _matter_name(page, root, navigation, guide, listed.get(page.member)):
            _skip_page(what, root, parsed)
            continue
        first = len(parsed.blocks)
        sheet = package.stylesheet(page.member, root)
        reader.read(root, page.member, sheet, partial(archive.find, beside=page.member))
        if first < len(parsed.blocks):
            parsed.blocks[first] = replace(parsed.blocks[first], opens_file=True)
    unread = set(package.members_of_type(_XHTML)) - {navigation, *(page.member for page in pages)}
    for member in sorted(unread):
        _skip_page(
            f"{member}, which is not in the reading order", package.read_page(member), parsed
        )
    reader.finish()
    if not parsed.verbatim:
        _follow_contents(entries, reader)
    return parsed


def _skip_page(what: str, root: Element, parsed: ParsedFile) -> None:
    text = " ".join(text_pieces(root))
    parsed.skip(what, text)
    if (words := len(text.split())) > _MATTER_WORDS and "reading order" in what:
        parsed.warnings.append(f"{what}, was left out ({words:,} words).")


def _matter_name(
    page: SpineItem,
    root: Element,
    navigation: str | None,
    guide: dict[str | None, str],
    listed: LabelKind | None,
) -> str | None:
    """Return the name under which a whole page is skipped, if it is no part of the story."""
    parts = find_all(root, "body") + find_all(root, "section")
    types = {name for part in parts for name in types_of(part)}
    headings = [text_of(h) for name in ("h1", "h2", "h3") for h in find_all(root, name)]
    labels = [read_label(heading) for heading in headings]
    text = " ".join(text_pieces(root))
    if types & STORY_TYPES or listed in _STORY or any(label.kind in _STORY for label in labels):
        return None
    if page.linear and (types & ESSAY_TYPES or any(label.is_essay for label in labels)):
        return None
    in_story = listed in (LabelKind.PLAIN, LabelKind.NUMBER)
    if page.member == navigation and not find_all(root, "p"):
        return "Table of contents"
    if not page.linear and not in_story:
        return f"{page.member}, which is not in the reading order"
    if types & {"frontmatter", "backmatter"}:
        fallback = "Front matter" if "frontmatter" in types else "Back matter"
        return headings[0] if headings else fallback
    names = (fold(PurePosixPath(page.member).stem), fold(guide.get(page.member, "")))
    is_named_so = not in_story and any(map(_MATTER_NAME.fullmatch, names))
    # WebToEpub opens a book with a page of the site's description.
    if (is_named_so and len(text.split()) < _MATTER_WORDS) or "Table of Contents URL" in text[:200]:
        return "Front and back matter"
    return None


def _follow_contents(entries: list[TocEntry], reader: PageReader) -> None:
    """Give each listed place a heading of the entry's depth, and rank other headings below."""
    blocks = reader.parsed.blocks
    starts = _starts(entries, reader)
    story = [entry for entry in starts.values() if not _is_matter(entry)]
    if not story or (len(story) == 1 and any(block.level for block in blocks)):
        return
    ranks = _ranks_of_listed(starts, blocks)
    result: list[Block] = []
    resume = 0
    above: tuple[int, int] | None = None
    for index, block in enumerate(blocks):
        if index < resume:
            continue
        if entry := starts.get(index):
            depth = entry.depth
            is_section = block.label.is_bare_number
            if above and is_section and 0 < above[0] < block.level and depth <= above[1]:
                depth = above[1] + 1
            elif not is_section or not block.level:
                above = (block.level, depth)
            if not block.level:
                resume = index + _lines_of_heading(blocks, index, entry.label, starts)
                block = _heading_from(blocks[index:resume], entry.label, block)
            result.append(replace(block, level=depth, listed_as=entry.label))
            if resume == index and not blocks[index].level:
                result.append(replace(blocks[index], opens_file=False))
        elif block.level:
            result.append(replace(block, level=_unlisted_level(blocks, index, ranks)))
        else:
            result.append(block)
    reader.parsed.blocks = result


def _starts(entries: list[TocEntry], reader: PageReader) -> dict[int, TocEntry]:
    """Return the entries by the block at which each begins."""
    blocks = reader.parsed.blocks
    page_starts = {page: index for (page, anchor), index in reader.places.items() if not anchor}
    shared = Counter(page_starts.values())
    by_text = {fold(block.text): n for n, block in enumerate(blocks) if block.level}
    starts: dict[int, TocEntry] = {}
    for entry in entries:
        top = page_starts.get(entry.member)
        anchors = (entry.anchor, unquote(entry.anchor))
        places = (reader.places.get((entry.member, anchor)) for anchor in anchors)
        index = next((place for place in places if place is not None), None)
        if top is None or top == len(blocks):  # the page was not read, or nothing follows
            continue
        if index is None:
            index = by_text.get(fold(entry.label), None if top in starts else top)
        if index is None or index >= len(blocks):
            continue
        index = _heading_near(blocks, index)
        # A page of front or back matter may have been left out, so its entry points to the next.
        misleads = _is_matter(entry) and (shared[top] > 1 or entry.anchor or blocks[index].level)
        if not misleads and (blocks[index].level or not _STOCK_LABEL.fullmatch(fold(entry.label))):
            starts[index] = entry
    return starts


def _is_matter(entry: TocEntry) -> bool:
    return read_label(entry.label).kind in (LabelKind.MATTER, LabelKind.CONTENTS)


def _heading_near(blocks: list[Block], index: int) -> int:
    """Find an entry's heading. It may point at an ornament above it, or an anchor just below."""
    for near in range(index, min(index + 3, len(blocks))):
        if blocks[near].level and (near == index or not blocks[near].opens_file):
            return near
        if blocks[near].role is not BlockRole.BREAK:
            break
    above = index > 0 and blocks[index - 1].level and not blocks[index].opens_file
    return index - 1 if above else index


def _ranks_of_listed(starts: dict[int, TocEntry], blocks: list[Block]) -> dict[int, int]:
    """Return the depth in the contents at which each level of heading usually stands."""
    pairs = Counter((blocks[index].level, entry.depth) for index, entry in starts.items())
    return {level: depth for (level, depth), _ in reversed(pairs.most_common()) if level}


def _unlisted_level(blocks: list[Block], index: int, ranks: dict[int, int]) -> int:
    """Rank a heading that the contents omit: as a chapter, if it is styled or worded as one."""
    block = blocks[index]
    kind = heading_at(blocks, index).kind
    below_heading = index > 0 and blocks[index - 1].level and not block.opens_file
    if block.level in ranks and not below_heading:
        return ranks[block.level]
    if kind is LabelKind.MATTER and block.opens_file:
        return 1
    if kind in (LabelKind.NAMED, LabelKind.PART) or block.level < min(ranks, default=0):
        return 1
    return _BELOW_CONTENTS + block.level


def _lines_of_heading(
    blocks: list[Block], index: int, label: str, starts: dict[int, TocEntry]
) -> int:
    """Count the unstyled lines at a listed place that are its heading."""
    listed = f" {fold(label)} "
    count = 0
    for block in blocks[index : index + 3]:
        own = block.label
        words = f" {fold(block.text)} "
        numbered = own.kind.heads_story and not (own.title and block.is_prose)
        is_listed = words.strip() and words in listed
        repeats = is_listed and (words == listed or not ends_sentence(block.text))
        if (count and index + count in starts) or not (repeats or (numbered and not count)):
            break
        count += 1
    return count


def _heading_from(lines: list[Block], label: str, first: Block) -> Block:
    shown = "\n".join(line.text for line in lines)
    fuller = not lines or f" {fold(shown)} " in f" {fold(label)} "
    return Block((StyledText(label if fuller else shown),), opens_file=first.opens_file)
