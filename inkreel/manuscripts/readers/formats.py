"""Detecting a file's format by its content, and passing it to that format's reader."""

import re
from pathlib import Path

from inkreel.errors import ManuscriptError, UnreadableText
from inkreel.files import decode_text
from inkreel.manuscripts import limits
from inkreel.manuscripts.parsed_file import ParsedFile
from inkreel.manuscripts.readers.text import read_plain_text
from inkreel.remedies import Remedy

_SAVE_AS = "Save it as DOCX or plain text, and import that."
_FOREIGN = {
    rb"\s*%PDF-\d": f"a PDF, which keeps pages and not paragraphs. {_SAVE_AS}",
    rb"\xd0\xcf\x11\xe0": "an old Word file (.doc), or one locked with a password. Save it from "
    "Word as DOCX, without a password, and import that.",
    rb"\s*\{\\rtf": f"an RTF file. {_SAVE_AS}",
    rb".{60}BOOKMOBI|\xeaDRMION": "a Kindle book. Import the EPUB or DOCX that it was made from.",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture, not a manuscript. Import the text itself.",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": "a packed archive. Unpack it, and import what it holds.",
}
_HTML = re.compile(r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html)\b")
_XML = re.compile(r"\s*<\?xml\b")
_MARKDOWN = re.compile(
    r"(?m)^#{1,6}[^\S\n]+[*_\"“„]*[^\W_]|^\[\^\w+\]: |<!--|\A\s*---\n[\w-]+:|\]\((?:https?:|#)"
    r"|^#+(?i:chapter|kapitola) "
)
_LINE_SEPARATORS = str.maketrans({"\v": "\n", "\x85": "\n", "\u2028": "\n", "\u2029": "\n\n"})
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd")


class ForeignFormat(ManuscriptError):
    """The file is sound, but of a kind that import does not read."""


def read_file(path: Path, *, encoding: str | None) -> ParsedFile:
    with path.open("rb") as file:
        head = file.read(1024)
    for signature, description in _FOREIGN.items():
        if re.match(signature, head.removeprefix(b"\xef\xbb\xbf"), re.DOTALL):
            raise ForeignFormat(f"{path.name} is {description}")
    if re.match(rb"PK[\x03\x05\x07]", head):
        limits.check_size(path.name, path.stat().st_size, limits.MAX_FILE_BYTES)
        return _read_archive(path)
    limits.check_size(path.name, path.stat().st_size, limits.MAX_TEXT_BYTES)
    return _read_decoded(source_text(path, encoding), path)


def source_text(path: Path, encoding: str | None) -> str:
    """Return the text of a manuscript that is no archive, with every line end a newline."""
    try:
        text = decode_text(path.read_bytes(), path.name, encoding)
    except UnreadableText as error:
        raise ManuscriptError(
            error, "Import plain text, Markdown, DOCX or EPUB;", Remedy.NAME_ENCODING()
        ) from error
    return text.translate(_LINE_SEPARATORS)


def _read_decoded(text: str, path: Path) -> ParsedFile:
    if _HTML.match(text[:4000]):
        from inkreel.manuscripts.readers.html import read_html

        return read_html(text, path.name)
    if _XML.match(text):
        raise ForeignFormat(f"{path.name} is an XML file that import cannot read. {_SAVE_AS}")
    # Only where the content could be either does the name decide.
    if _MARKDOWN.search(text) or path.suffix.lower() in _MARKDOWN_SUFFIXES:
        from inkreel.manuscripts.readers.markdown import read_markdown

        return read_markdown(text, path.name)
    return read_plain_text(text)


def _read_archive(path: Path) -> ParsedFile:
    from inkreel.manuscripts.readers.archive import open_archive
    from inkreel.manuscripts.readers.docx import main_document, read_docx
    from inkreel.manuscripts.readers.epub import is_epub, read_epub

    with open_archive(path) as archive:
        if is_epub(archive):
            return read_epub(archive)
        if document := main_document(archive):
            return read_docx(archive, document)
        if archive.find("content.xml"):
            raise ForeignFormat(f"{path.name} is an OpenDocument file (.odt). {_SAVE_AS}")
        if archive.find("Index/Document.iwa"):
            raise ForeignFormat(f"{path.name} is a Pages document. {_SAVE_AS}")
    raise ForeignFormat(
        f"{path.name} is a ZIP archive, but neither a DOCX nor an EPUB, or a damaged one. "
        "If it holds chapter files, unpack it and import the folder."
    )
