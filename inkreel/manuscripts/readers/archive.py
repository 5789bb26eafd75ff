"""Reading the ZIP and XML of a DOCX or EPUB, within limits, and with errors an author can use."""

import html.entities
import lzma
import posixpath
import re
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote

from lxml import etree

from inkreel.errors import ManuscriptError
from inkreel.manuscripts import limits

Element: TypeAlias = etree._Element

# All that `zipfile` lets through when it meets a damaged header or stream.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    struct.error,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_XML_ENTITIES = ("amp", "lt", "gt", "quot", "apos")


class Archive:
    def __init__(self, name: str, file: zipfile.ZipFile) -> None:
        self.name = name
        self._file = file
        self._unpacked = 0
        self.members = [
            info.filename for info in file.infolist() if not info.filename.endswith("/")
        ]
        limits.check_file_count(name, len(self.members))
        self._exact = set(self.members)
        self._loose = {_loosely(_true_name(file.getinfo(m))): m for m in self.members}

    def find(self, path: str, beside: str = "") -> str | None:
        """Return the member that a link in `beside` means, however the two spell it."""
        path = path.replace("\\", "/")
        spellings = [
            posixpath.normpath(posixpath.join(folder, form)).lstrip("/")
            for folder in (posixpath.dirname(beside.replace("\\", "/")), "")
            for form in (unquote(path), path, unquote(unquote(path)), path.replace("+", " "))
        ]
        for spelling in spellings:
            if spelling in self._exact:
                return spelling
            if member := self._loose.get(_loosely(spelling)):
                return member
        return None

    def size(self, member: str) -> int:
        return self._file.getinfo(member).file_size

    def check_size(self, members: list[str]) -> None:
        total = self._unpacked + sum(map(self.size, members))
        limits.check_size(self.name, total, limits.UNPACKED_BYTES, unpacked=True)

    def read(self, member: str) -> bytes:
        if self._file.getinfo(member).flag_bits & _ENCRYPTED:
            raise ManuscriptError(
                f"{self.name} is locked with a password. Save a copy without one, and import that."
            )
        self.check_size([member])
        self._unpacked += self.size(member)
        try:
            with self._file.open(member) as stream:
                # Never more than the header admits, which is what was checked.
                return stream.read(self.size(member))
        except _DAMAGE as error:
            raise damaged(self.name, f"{member} cannot be unpacked") from error

    def xml(self, member: str, *, mend: bool = False) -> Element:
        """Parse a member. Mending may lose text, so it is for lists of files and the like."""
        content = self.read(member)
        root = parse_xml(content, self.name)
        if root is None and mend:
            content = re.sub(rb"&(?!#?\w+;)", b"&amp;", content)
            root = parse_xml(content, self.name, recover=True)
        if root is None:
            raise damaged(self.name, f"{member} is not well-formed XML")
        return root


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        file = zipfile.ZipFile(path)
    except _DAMAGE as error:
        raise damaged(path.name, "it is cut short, or is no sound ZIP archive") from error
    with file:
        yield Archive(path.name, file)


def damaged(name: str, cause: str) -> ManuscriptError:
    return ManuscriptError(f"{name} is damaged: {cause}. Save, export or download it again.")


def parse_xml(content: bytes, name: str, *, recover: bool = False) -> Element | None:
    """Return the root, or None if the XML is faulty. No entity is expanded or fetched."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, recover=recover, remove_pis=True, huge_tree=True
    )
    try:
        root = etree.fromstring(re.sub(rb"&(\w+);", _numeric, content.lstrip()), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error).lower():
            limits.check_nesting(name, limits.NESTING + 1)
        return None
    if root is not None:
        check_depth(root, name)
    return root


def check_depth(root: Element, name: str) -> None:
    if root.xpath(f"boolean({'/'.join('*' * limits.NESTING)})"):
        limits.check_nesting(name, limits.NESTING + 1)


def tag(element: Element) -> str:
    """Return an element's name without namespace or prefix; nothing for a comment or entity."""
    return element.tag.rpartition("}")[2].rpartition(":")[2] if isinstance(element.tag, str) else ""


def named(root: Element, name: str) -> list[Element]:
    return [element for element in root.iter() if tag(element).lower() == name.lower()]


def attribute(element: Element, name: str) -> str:
    """Return an attribute's value, in whatever namespace it is."""
    values = (v for key, v in element.items() if key.rpartition("}")[2].rpartition(":")[2] == name)
    return str(next(values, ""))


def text_of(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _numeric(entity: re.Match[bytes]) -> bytes:
    """Spell an HTML entity such as `&nbsp;` so that XML knows it."""
    name = entity[1].decode()
    characters = "" if name in _XML_ENTITIES else html.entities.html5.get(f"{name};", "")
    return b"".join(b"&#%d;" % ord(character) for character in characters) or entity[0]


def _true_name(info: zipfile.ZipInfo) -> str:
    """Many packers write names in UTF-8 and do not say so."""
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode("utf-8")
    return info.filename


def _loosely(path: str) -> str:
    path = posixpath.normpath(unquote(path).replace("\\", "/")).lstrip("/")
    return unicodedata.normalize("NFC", path).casefold()
