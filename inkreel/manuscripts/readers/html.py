"""HTML into paragraphs: one page alone, or the pages of an EPUB one after another."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

from lxml import etree

from inkreel.manuscripts import limits
from inkreel.manuscripts.lines import ends_sentence
from inkreel.manuscripts.parsed_file import (
    Block,
    BlockRole,
    Look,
    ParsedFile,
    clean_runs,
    merge_runs,
    superscript,
)
from inkreel.manuscripts.readers import html_semantics as semantics
from inkreel.manuscripts.readers import stylesheet, xml_tree
from inkreel.manuscripts.readers.paragraphs import paragraphs_in, table_row, with_relative_sizes
from inkreel.manuscripts.readers.stylesheet import Style, Stylesheet
from inkreel.manuscripts.readers.xml_tree import Element, find_all, tag, text_of
from inkreel.text.markup import StyledText

_BLOCKS = re.compile(
    "p|div|h[1-6]|blockquote|[uod]l|li|d[dt]|section|article|aside|header|footer|hgroup|main|nav"
    "|figure|table|t[rdh]|caption|pre|center|address|body|details|summary"
)
_NO_TEXT = ("head", "script", "style", "")
_ITALIC, _BOLD = ("i", "em", "cite", "dfn", "var"), ("b", "strong")
_INITIAL = re.compile(r"(?:(?i:drop ?cap|letter|initial):? )?([\"“‘'„]?[^\W\d_])")
_SPACE = re.compile("[ \t\r\n\f]+")
_MAX_NOTE_WORDS = 300

Place = tuple[str, str]
"""A page, and an id in it."""


@dataclass(frozen=True)
class _Context:
    italic: bool = False
    bold: bool = False
    size: float = 1
    centred: bool = False
    level: int = 0
    preformatted: bool = False
    superscript: bool = False
    quoted: bool = False
    linked: bool = False


def parse_page(text: str, name: str) -> Element:
    """Parse as XML, where `<a id="x"/>` is closed, and failing that as a browser would."""
    text = re.sub(r"\A\s*<\?xml[^>]*>", "", text)
    content = text.encode("utf-8", "replace")
    root = xml_tree.parse_xml(content, name)
    if root is None:
        self_closed = rb"<(title|script|style|a|span|i|b|div)(\s[^<>]*)?/>"
        content = re.sub(self_closed, rb"<\1\2></\1>", content)
        parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
        root = etree.fromstring(content, parser) if content.strip() else None
        if any("depth" in entry.message.lower() for entry in parser.error_log):
            limits.check_nesting(name, limits.MAX_NESTING + 1)
        root = etree.Element("html") if root is None else root
        xml_tree.check_depth(root, name)
    return root


def text_pieces(element: Element) -> list[str]:
    """Return each piece of the text within an element, as the tags part it."""
    if tag(element).lower() in _NO_TEXT:
        return []
    pieces = [element.text or ""]
    for child in element:
        pieces += [*text_pieces(child), child.tail or ""]
    return pieces


def read_html(text: str, name: str) -> ParsedFile:
    root = parse_page(text, name)
    reader = PageReader(ParsedFile(source=text_pieces(root), language=root.get("lang", "")))
    reader.read(root, name, Stylesheet(stylesheet.embedded_sheets(root)), lambda _: name)
    reader.finish()
    reader.parsed.spare_title = "".join(map(text_of, find_all(root, "title")[:1]))
    return reader.parsed


class PageReader:
    def __init__(self, parsed: ParsedFile) -> None:
        self.parsed = parsed
        self.places: dict[Place, int] = {}
        """The first block at or after each id."""
        self._notes: set[Place] = set()
        self._page = ""
        self._sheet = Stylesheet()
        self._page_of: Callable[[str], str | None] = lambda _: None
        self._runs: list[StyledText] = []
        self._sizes: Counter[float] = Counter()
        self._all_sizes: Counter[float] = Counter()
        self._linked_letters = 0
        self._initial = ""
        self._gap = 0

    def read(
        self, root: Element, page: str, sheet: Stylesheet, page_of: Callable[[str], str | None]
    ) -> None:
        self._page, self._sheet, self._page_of, self._gap = page, sheet, page_of, 0
        self.places[page, ""] = len(self.parsed.blocks)
        self._visit(root, _Context())
        self._close(_Context())

    def finish(self) -> None:
        self.parsed.blocks = with_relative_sizes(self.parsed.blocks, self._all_sizes)

    def _visit(self, element: Element, outer: _Context) -> None:
        name = tag(element).lower()
        if element.tag is etree.Entity:
            self._write(element.text, outer)
        if name in _NO_TEXT:
            return
        style = self._sheet.style_of(element)
        is_block = bool(_BLOCKS.fullmatch(name))
        if is_block or name == "hr":
            self._close(outer)
        for anchor in filter(None, (element.get("id"), element.get("name"))):
            self.places.setdefault((self._page, anchor), len(self.parsed.blocks))
        if self._leaves_out(element, name, style):
            return
        if name == "span" and semantics.is_loose_drop_cap(element):
            element.tail = element.tail.lstrip()
        context = _inner_context(outer, element, name, style)
        before = len(self.parsed.blocks)
        own_line = name == "br" or style.get("display") == "block"
        if own_line and not is_block and name not in ("img", "hr") and "float" not in style:
            self._runs.append(StyledText("\n", outer.italic, outer.bold))
        if name == "img":
            self._read_picture(element, context)
        opening, closing = ("“", "”") if name == "q" else ("", "")
        self._write(opening + (element.text or ""), context)
        starts = [before]
        for child in element:
            starts.append(len(self.parsed.blocks))
            self._visit(child, context)
            self._write(child.tail, context)
        self._write(closing, context)
        if is_block:
            self._close_block(element, context, before)
        if name == "tr":
            blocks = self.parsed.blocks
            cells = [blocks[start:end] for start, end in pairwise([*starts, len(blocks)])]
            is_only_row = element.getnext() is None and element.getprevious() is None
            blocks[before:] = table_row(cells, is_only_row=is_only_row)
        if name == "hr" or (name == "img" and _is_ornament(element)):
            self._close(outer)
            self.parsed.blocks.append(Block(role=BlockRole.BREAK))

    def _leaves_out(self, element: Element, name: str, style: Style) -> bool:
        if self.parsed.verbatim and element.get("class") == "scene-break":
            self.parsed.blocks.append(Block(role=BlockRole.BREAK))
            return True
        what = semantics.what_is_left_out(element)
        if not what and self._notes and name in ("p", "li", "aside", "div", "dl"):
            what = "Footnotes" if self._is_note(element) else None
        if semantics.is_note_mark(element):
            for link in element.iter("{*}a"):
                page, _, anchor = link.get("href", "").partition("#")
                target = (self._page_of(page) if page else self._page) or "", anchor
                # A link backwards leads from a note to the story.
                if anchor and target not in self.places:
                    self._notes.add(target)
            what = "Footnotes"
        if not what and (style.get("display") == "none" or "hidden" in element.attrib):
            hidden = text_of(element)
            what = None if _INITIAL.fullmatch(hidden) or name == "body" else "Hidden text"
        if what:
            self.parsed.skip(what, " ".join(text_pieces(element)))
        return bool(what)

    def _is_note(self, element: Element) -> bool:
        """Say whether a note's mark points to this paragraph, or to an anchor that opens it."""
        openers = [element]
        while len(openers[-1]) and not (openers[-1].text or "").strip():
            openers.append(openers[-1][0])
            if _BLOCKS.fullmatch(tag(openers[-1])):
                openers.pop()
                break
        anchors = (opener.get(key) for opener in openers for key in ("id", "name"))
        pointed_to = any((self._page, anchor) in self._notes for anchor in anchors)
        return pointed_to and len(text_of(element).split()) < _MAX_NOTE_WORDS

    def _read_picture(self, element: Element, context: _Context) -> None:
        words = element.get("alt", "").strip()
        if initial := _INITIAL.fullmatch(words):
            if not any(run.text.strip() for run in self._runs):
                self._initial = initial[1]
        elif context.level and not text_of(element.getparent()):
            self._write(words, context)

    def _write(self, text: str | None, context: _Context) -> None:
        if not text:
            return
        if not context.preformatted and not (self.parsed.verbatim and context.level):
            text = _SPACE.sub(" ", text)
        previous = self._runs[-1].text[-1:] if self._runs else ""
        if context.level and re.fullmatch(r"\d[A-Z]", previous + text[0]):
            # A number and a title in two spans, which only the style sheet sets apart.
            text = f"\n{text}"
        if self._initial and text.strip():
            text, self._initial = _with_initial(self._initial, text.lstrip()), ""
        text = superscript(text) if context.superscript else text
        self._runs.append(StyledText(text, context.italic, context.bold))
        self._sizes[context.size] += len(text.strip())
        self._linked_letters += len(text.strip()) if context.linked else 0

    def _close_block(self, element: Element, context: _Context, before: int) -> None:
        text = "".join(run.text for run in self._runs).strip()
        if _INITIAL.fullmatch(text) and semantics.is_drop_cap(element):
            self._initial, self._runs = text, []
            return
        if self.parsed.verbatim and context.level:
            self.parsed.blocks.append(Block(tuple(self._runs), context.level))
            self._runs = []
        is_blank = not text and tag(element) == "p" and "img" not in map(tag, element.iter())
        self._close(context)
        blocks = self.parsed.blocks
        if semantics.marks_a_break(element) and not self.parsed.verbatim:
            # The class is on the break itself, or on the first paragraph after it.
            is_one_paragraph = len(blocks) == before + 1 and not blocks[-1].level
            if len(blocks) == before or (is_one_paragraph and "break" in element.get("class")):
                blocks.insert(before, Block(role=BlockRole.BREAK))
        elif is_blank and "a" not in map(tag, element):
            self._gap += 1

    def _close(self, context: _Context) -> None:
        runs, sizes = self._runs, self._sizes
        linked = 2 * self._linked_letters > sizes.total()
        self._runs, self._sizes, self._linked_letters = [], Counter(), 0
        if not any(run.text.strip() for run in runs):
            return
        if self.parsed.verbatim:
            self.parsed.blocks.append(Block(merge_runs(runs)))
            return
        self._all_sizes += sizes
        look = Look(max(sizes, key=lambda size: sizes[size], default=0), centred=context.centred)
        block = Block(clean_runs(runs), context.level, look=look, gap=self._gap)
        block = replace(block, quoted=context.quoted, linked=linked)
        if block.level and block.words > 40 and ends_sentence(block.text):
            block = replace(block, level=0)
        self.parsed.blocks += paragraphs_in(block)
        self._gap = 0


def _inner_context(outer: _Context, element: Element, name: str, style: Style) -> _Context:
    italic, bold = outer.italic or name in _ITALIC, outer.bold or name in _BOLD
    if slant := style.get("font-style"):
        italic = slant in ("italic", "oblique") or (slant == "inherit" and outer.italic)
    if weight := style.get("font-weight"):
        bold = weight in ("bold", "bolder", "600", "700", "800", "900")
    alignment = style.get("text-align") or element.get("align", "").lower()
    return _Context(
        italic,
        bold,
        stylesheet.font_size(outer.size, style.get("font-size", "")),
        alignment == "center" if alignment else outer.centred or name == "center",
        _level(element, name) or outer.level,
        outer.preformatted or name == "pre",
        outer.superscript or name == "sup",
        outer.quoted or name == "blockquote",
        outer.linked or (name == "a" and "href" in element.attrib),
    )


def _level(element: Element, name: str) -> int:
    if re.fullmatch("h[1-6]", name):
        return int(name[1])
    is_in_group = name == "p" and tag(element.getparent()) == "hgroup"
    if is_in_group and "title" in semantics.types_of(element):
        return 7
    return 2 if element.get("role") == "heading" else 0


def _is_ornament(picture: Element) -> bool:
    words = picture.get("alt", "").strip().lower()
    pattern = r"[* ]{3,}|⁂|(?:scene|section) break|ornament|separator|divider"
    return semantics.marks_a_break(picture) or bool(re.fullmatch(pattern, words))


def _with_initial(initial: str, text: str) -> str:
    """Put a pictured letter before its word, unless the text has the letter as well."""
    word = re.match(r"\W*\w*", text)
    first = word[0] if word else ""
    if len(first) > 1 and (first.lstrip("\"“‘'„").startswith(initial[-1]) or first.istitle()):
        return text
    whole_word = initial[-1] == "I" and first.lower() in ("was", "had", "am", "have", "did", "do")
    return f"{initial} {text}" if whole_word else initial + text
