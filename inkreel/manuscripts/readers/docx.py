"""DOCX into paragraphs, with tracked changes accepted.

The XML is read directly: converters to HTML drop the sizes, page breaks and outline levels by
which headings without a style are known.
"""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from lxml import etree

from inkreel.manuscripts.lines import ends_sentence, reads_as_title
from inkreel.manuscripts.parsed_file import (
    Block,
    BlockRole,
    Look,
    ParsedFile,
    clean_runs,
    superscript,
)
from inkreel.manuscripts.readers.archive import Archive, damaged_error
from inkreel.manuscripts.readers.docx_styles import (
    Numbering,
    Properties,
    Styles,
    is_on,
    level_of_outline,
    parse_int,
    properties_of,
)
from inkreel.manuscripts.readers.paragraphs import paragraphs_in, table_row, with_relative_sizes
from inkreel.manuscripts.readers.xml_tree import Element, attribute, find_all, tag, text_of
from inkreel.text.markup import StyledText

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LEFT_OUT_PARTS = {
    "footnotes": "Footnotes",
    "endnotes": "Footnotes",
    "comments": "Comments",
    "header": "Running heads",
    "footer": "Running heads",
}
_LEFT_OUT_STYLES = {
    "Table of contents": re.compile(r"(?:toc|contents|obsah) ?(?:\d|heading)|nadpis obsahu"),
    "Running heads": re.compile("header|footer|zahlavi|zapati"),
    "Picture captions": re.compile("(?:image )?caption|titulek"),
    "Footnotes": re.compile("(?:foot|end)note text"),
}
_TITLE_STYLE = re.compile("title|book ?title|nazev|nzev|titel")
_STOCK_TITLE = re.compile(
    r"(?i)(?:microsoft )?word\b.*|untitled.*|do[ck]ument ?\d*|bez názvu|title"
)
_STOCK_AUTHOR = re.compile(r"(?i).*\b(?:user|uživatel|admin\w*|owner|unknown|python-docx)\b.*|\S*")
_DEFAULT_SIZE = 20


def main_document(archive: Archive) -> str | None:
    relations = archive.find("_rels/.rels")
    for relation in (
        find_all(archive.xml(relations, repair=True), "Relationship") if relations else ()
    ):
        target = relation.get("Target", "")
        if relation.get("Type", "").endswith("/officeDocument") and "word" in target.lower():
            if not archive.find(target):
                raise damaged_error(archive.name, f"its text, {target}, is missing")
            return archive.find(target)
    return archive.find("word/document.xml")


def read_docx(archive: Archive, document: str) -> ParsedFile:
    def part(name: str) -> Element | None:
        member = archive.find(name, beside=document)
        return archive.xml(member, repair=True) if member else None

    reader = _Reader(Styles(part("styles.xml")), Numbering(part("numbering.xml")))
    root = archive.xml(document)
    reader.read(root)
    parsed = reader.finish()
    # A fallback repeats a text box for older programs.
    etree.strip_elements(root, "{*}Fallback")
    parsed.source = [part.text or "" for part in root.iter("{*}t", "{*}delText")]
    for member in archive.members:
        if found := re.fullmatch(rf"word/({'|'.join(_LEFT_OUT_PARTS)})\d*\.xml", member):
            parsed.skip(_LEFT_OUT_PARTS[found[1]], _all_text(archive.xml(member, repair=True)))
    if (core := part("/docProps/core.xml")) is not None:
        title, author = ("".join(map(text_of, find_all(core, key))) for key in ("title", "creator"))
        parsed.spare_title = "" if _STOCK_TITLE.fullmatch(title) else title
        parsed.spare_author = "" if _STOCK_AUTHOR.fullmatch(author) else author
    return parsed


def _all_text(element: Element) -> str:
    return "".join(
        (part.text or "") if tag(part) in ("t", "delText") else " "
        for part in element.iter("{*}t", "{*}delText", "{*}p", "{*}tab", "{*}br")
    )


@dataclass
class _Paragraph:
    runs: list[StyledText] = field(default_factory=list)
    sizes: Counter[float] = field(default_factory=Counter)
    boxes: list[Element] = field(default_factory=list)
    ends_page: bool = False
    underlined: bool = True
    linked_letters: int = 0


class _Reader:
    def __init__(self, styles: Styles, numbering: Numbering) -> None:
        self._styles = styles
        self._numbering = numbering
        self._parsed = ParsedFile()
        self._open = _Paragraph()
        self._sizes: Counter[float] = Counter()
        self._gap = 0
        self._new_page = False

    def read(self, container: Element) -> None:
        for child in container:
            name = tag(child)
            if name == "p":
                self._read_paragraph(child)
            elif name == "tr" and child.find("{*}trPr/{*}del") is not None:
                self._parsed.skip("Tracked deletions", _all_text(child))
            elif name == "tr":
                self._read_row(child)
            elif name == "sdt" and _is_contents(child):
                self._parsed.skip("Table of contents", _all_text(child))
            elif name == "altChunk":
                self._parsed.skip_unread("An embedded document")
                self._parsed.warnings.append(
                    "The file embeds another document, whose text was not read. "
                    "Open the file in Word, save it, and import it again."
                )
            elif name != "Fallback":
                self.read(child)

    def finish(self) -> ParsedFile:
        self._close({})
        blocks = with_relative_sizes(self._parsed.blocks, self._sizes)
        self._parsed.blocks = _titles_as_headings(blocks)
        return self._parsed

    def _read_row(self, row: Element) -> None:
        blocks, cells = self._parsed.blocks, []
        first = len(blocks)
        for cell in row:
            start = len(blocks)
            self.read(cell)
            cells.append(blocks[start:])
        neighbours = [other for other in (row.getprevious(), row.getnext()) if other is not None]
        is_only_row = "tr" not in map(tag, neighbours)
        blocks[first:] = table_row(cells, is_only_row=is_only_row)
        self._gap = 0

    def _read_paragraph(self, element: Element) -> None:
        own = properties_of(element.find("{*}pPr"))
        style = self._styles.of_paragraph(own.get("pStyle"))
        properties = style | own
        if "outlineLvl" in own:
            properties["level"] = str(level_of_outline(own["outlineLvl"]))
        self._new_page |= is_on(properties, "pageBreakBefore")
        self._read_inline(element, style)
        mark = properties_of(element.find("{*}pPr/{*}rPr"))
        # A drop cap is a paragraph of its own, and a deleted mark joins two paragraphs.
        if not ("del" in mark or "moveFrom" in mark or is_on(properties, "dropCap")):
            self._close(properties)

    def _read_inline(self, element: Element, style: Properties) -> None:
        for child in element:
            name = tag(child)
            if name == "r":
                self._read_run(child, style)
            elif name in ("del", "moveFrom"):
                self._parsed.skip("Tracked deletions", _all_text(child))
            elif name not in ("pPr", "sdtPr", "Fallback"):
                self._read_inline(child, style)

    def _read_run(self, element: Element, style: Properties) -> None:
        own = properties_of(element.find("{*}rPr"))
        character = self._styles.resolve(own["rStyle"]) if "rStyle" in own else {}
        properties = style | character | own
        # In Word an italic character style within an italic paragraph style sets upright type.
        italic, bold = (
            is_on(own, key) if key in own else is_on(style, key) != is_on(character, key)
            for key in ("i", "b")
        )
        if is_on(properties, "vanish"):
            self._parsed.skip("Hidden text", _all_text(element))
            return
        if character.get("name", "").endswith("note reference"):
            self._parsed.skip("Footnotes", _all_text(element))
            return
        # A typescript underlines what print sets in italics.
        linked = tag(element.getparent()) == "hyperlink"
        underlined = is_on(own, "u") and not linked
        text = "".join(self._text_of(child) for child in element)
        text = superscript(text) if properties.get("vertAlign") == "superscript" else text
        self._open.runs.append(StyledText(text, italic or underlined, bold))
        self._open.linked_letters += len(text.strip()) if linked else 0
        self._open.underlined &= underlined or not text.strip()
        self._open.sizes[parse_int(properties.get("sz"), _DEFAULT_SIZE)] += len(text.strip())

    def _text_of(self, child: Element) -> str:
        name = tag(child)
        if name == "t":
            return (child.text or "").replace("\n", " ")
        if name == "br" and attribute(child, "type") == "page":
            if any(run.text.strip() for run in self._open.runs):
                self._open.ends_page = True
            else:
                self._new_page = True
            return "\n\n"
        if name == "sym":
            alone = not _all_text(next(child.iterancestors("{*}p"), child)).strip()
            return "*" if alone else ""
        if name == "ruby":
            self._parsed.skip("Hidden text", " ".join(map(_all_text, child.iterfind("{*}rt"))))
            return "".join(map(_all_text, child.iterfind("{*}rubyBase")))
        if name in ("drawing", "pict", "AlternateContent"):
            shown = child[0] if name == "AlternateContent" and len(child) else child
            boxes = list(shown.iter("{*}txbxContent"))
            self._open.boxes += [b for b in boxes if not set(b.iterancestors()) & set(boxes)]
            return "***" if any(attribute(shape, "hr") == "t" for shape in child) else ""
        return _CHARACTERS.get(name, "")

    def _close(self, properties: Properties) -> None:
        paragraph, self._open = self._open, _Paragraph()
        self._sizes += paragraph.sizes
        block = Block(clean_runs(paragraph.runs))
        level = parse_int(properties.get("level"))
        label = self._numbering.next_label(properties)
        if label and (block.text or level or re.search(r"[^\W\d]{3}", label)):
            label += ". " if level and block.text and label[-1].isalnum() else " "
            first = replace(block.runs[0], text=label) if block.runs else StyledText(label)
            block = Block(clean_runs([first, *block.runs]))
        style = properties.get("name", "")
        left_out = [what for what, names in _LEFT_OUT_STYLES.items() if names.fullmatch(style)]
        if not block.text:
            self._gap += 1
        elif left_out:
            self._parsed.skip(left_out[0], block.text)
        else:
            self._add(block, level, properties, paragraph)
        # Word turns a typed `---` into a border under the paragraph before it.
        if properties.get("pBdr") == "bottom" and not level and (not block.text or block.is_prose):
            self._parsed.blocks.append(Block(role=BlockRole.BREAK))
        ends_section = properties.get("sectPr", "continuous") != "continuous"
        self._new_page |= paragraph.ends_page or ends_section
        for box in paragraph.boxes:
            self.read(box)

    def _add(self, block: Block, level: int, properties: Properties, paragraph: _Paragraph) -> None:
        sizes = paragraph.sizes.most_common(1)
        is_title = _TITLE_STYLE.fullmatch(properties.get("name", ""))
        if block.words > 40 or (block.words > 20 and ends_sentence(block.text)):
            # Prose that took the style of the heading above it.
            level, is_title = 0, None
        look = Look(sizes[0][0] if sizes else 0, self._new_page, properties.get("jc") == "center")
        look = look._replace(underlined=paragraph.underlined and reads_as_title(block.text))
        role = BlockRole.TITLE if is_title else BlockRole.TEXT
        block = replace(block, level=0 if is_title else level, role=role, look=look, gap=self._gap)
        block = replace(block, linked=2 * paragraph.linked_letters > paragraph.sizes.total())
        self._parsed.blocks += paragraphs_in(block)
        self._gap, self._new_page = 0, False


def _titles_as_headings(blocks: list[Block]) -> list[Block]:
    """Turn the Title style into the top level of headings, if it is used again after prose."""
    titles = [index for index, block in enumerate(blocks) if block.is_title]
    if len(titles) < 2 or not any(block.is_prose for block in blocks[titles[0] + 1 : titles[-1]]):
        return blocks
    return [
        replace(b, level=b.level + 1, role=BlockRole.TEXT) if b.level or b.is_title else b
        for b in blocks
    ]


def _is_contents(control: Element) -> bool:
    gallery = control.find("{*}sdtPr/{*}docPartObj/{*}docPartGallery")
    return gallery is not None and attribute(gallery, "val") == "Table of Contents"
