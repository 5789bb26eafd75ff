"""Small manuscripts in every format, built as the programs that writers use would build them."""

import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from hypothesis import HealthCheck, settings

from inkreel.manuscripts.importer import read_manuscript
from inkreel.manuscripts.manuscript import Manuscript
from inkreel.text.markup import plain

MILL = "The miller counted his sacks twice that morning, and both times there was one too many."
WEIR = "Below the weir the water ran brown, so Odile waited on the bank until it was nearly dark."
ROAD = "Nobody had used the upper road since the flood, yet there were fresh tracks in the clay."
BARN = "They found the cart behind the barn with its lamp still warm, and the horse was gone."
MLYN = "Mlynář přepočítal pytle už podruhé a řekl, že jeden přebývá. „To není můj,“ bručel šťastně."
JEZ = "Pod jezem se voda kalila, a tak Žofie čekala na břehu, až se úplně setmí a loď připluje."

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_CONTAINER = (
    '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    '<rootfile full-path="OEBPS/content.opf"/></rootfiles></container>'
)


def read_text(folder: Path, text: str, name: str = "book.txt") -> Manuscript:
    path = folder / name
    path.write_bytes(text.encode("utf-8"))
    return read_manuscript(path)


def read_files(folder: Path, files: Mapping[str, str]) -> Manuscript:
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return read_manuscript(folder)


def spaced(*paragraphs: str) -> str:
    return "\n\n".join(paragraphs) + "\n"


def chapters(book: Manuscript) -> list[tuple[str, ...]]:
    """Return each chapter as its title followed by its paragraphs."""
    return [(c.title, *filter(None, c.text.split("\n\n"))) for c in book.chapters]


def titles(book: Manuscript) -> list[str]:
    return [chapter.title for chapter in book.chapters]


def paragraphs(book: Manuscript, index: int = 0) -> list[str]:
    return plain(book.chapters[index].text).split("\n\n")


def left_out(book: Manuscript) -> str:
    return " ".join(f"{part.what}: {part.excerpt}" for part in book.skipped)


def write_zip(path: Path, members: Mapping[str, str | bytes]) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return path


def run(text: str, properties: str = "") -> str:
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def para(content: str = "", properties: str = "", *, style: str = "", look: str = "") -> str:
    """Return a Word paragraph of plain text, or of runs already written as XML."""
    styled = f'<w:pStyle w:val="{style}"/>' if style else ""
    inner = content if content.startswith("<") else run(content, look)
    return f"<w:p><w:pPr>{styled}{properties}</w:pPr>{inner}</w:p>"


def table(*rows: Sequence[str]) -> str:
    """Return a Word table of plain cells."""
    cells = ("".join(f"<w:tc>{para(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def write_docx(path: Path, *body: str, **parts: str) -> Path:
    """Write a DOCX; `parts` are the contents of `styles`, `numbering`, `footnotes` and so on."""
    members = {f"word/{k}.xml": f"<w:{k} {_WORD}>{xml}</w:{k}>" for k, xml in parts.items()}
    document = f"<w:document {_WORD}><w:body>{''.join(body)}</w:body></w:document>"
    return write_zip(path, {"word/document.xml": document, **members})


def page(body: str) -> str:
    return (
        '<?xml version="1.0" encoding="utf-8"?><html xmlns="http://www.w3.org/1999/xhtml" '
        'xmlns:epub="http://www.idpf.org/2007/ops"><head><title>Page</title>'
        '<link rel="stylesheet" href="style.css"/></head>'
        f"{body if body.startswith('<body') else f'<body>{body}</body>'}</html>"
    )


def write_source_epub(
    path: Path,
    pages: Mapping[str, str],
    contents: Sequence[tuple[str, str] | tuple[str, str, Sequence[tuple[str, str]]]] = (),
    *,
    css: str = "",
    language: str = "en",
    extra: Mapping[str, str | bytes | None] | None = None,
) -> Path:
    """Write an EPUB 2. `extra` adds or replaces members, and None removes one."""

    def points(entries: Sequence[tuple]) -> str:
        return "".join(
            f'<navPoint><navLabel><text>{label}</text></navLabel><content src="{link}"/>'
            f"{points(below[0]) if below else ''}</navPoint>"
            for label, link, *below in entries
        )

    items = "".join(
        f'<item id="p{n}" href="{name}" media-type="application/xhtml+xml"/>'
        for n, name in enumerate(pages)
    )
    spine = "".join(f'<itemref idref="p{n}"/>' for n in range(len(pages)))
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<metadata><dc:title>High Water</dc:title><dc:language>{language}</dc:language></metadata>"
        f'<manifest>{items}<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
        f"</manifest><spine>{spine}</spine></package>"
    )
    members: dict[str, str | bytes | None] = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": _CONTAINER,
        "OEBPS/content.opf": package,
        "OEBPS/toc.ncx": f"<ncx><navMap>{points(contents)}</navMap></ncx>",
        "OEBPS/style.css": css,
        **{f"OEBPS/{name}": page(body) for name, body in pages.items()},
        **(extra or {}),
    }
    return write_zip(path, {name: data for name, data in members.items() if data is not None})
