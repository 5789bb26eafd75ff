"""Reading the ZIP and XML of a DOCX or EPUB, within limits, and with errors an author can use."""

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
from urllib.parse import unquote

from inkreel.errors import ManuscriptError
from inkreel.manuscripts import limits
from inkreel.manuscripts.readers.xml_tree import Element, parse_xml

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


class Archive:
    def __init__(self, name: str, file: zipfile.ZipFile) -> None:
        self.name = name
        self._file = file
        self._unpacked = 0
        self.members = [member for member in file.namelist() if not member.endswith("/")]
        limits.check_file_count(name, len(self.members))
        self._exact = set(self.members)
        self._loose = {_normalise_path(_true_name(file.getinfo(m))): m for m in self.members}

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
            if member := self._loose.get(_normalise_path(spelling)):
                return member
        return None

    def size(self, member: str) -> int:
        return self._file.getinfo(member).file_size

    def check_size(self, members: list[str]) -> None:
        total = self._unpacked + sum(map(self.size, members))
        limits.check_size(self.name, total, limits.MAX_UNPACKED_BYTES, unpacked=True)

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
            raise damaged_error(self.name, f"{member} cannot be unpacked") from error

    def xml(self, member: str, *, repair: bool = False) -> Element:
        """Parse a member. `repair` may lose text, so it is for lists of files and the like."""
        content = self.read(member)
        root = parse_xml(content, self.name)
        if root is None and repair:
            content = re.sub(rb"&(?!#?\w+;)", b"&amp;", content)
            root = parse_xml(content, self.name, recover=True)
        if root is None:
            raise damaged_error(self.name, f"{member} is not well-formed XML")
        return root


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        file = zipfile.ZipFile(path)
    except _DAMAGE as error:
        raise damaged_error(path.name, "it is cut short, or is no sound ZIP archive") from error
    with file:
        yield Archive(path.name, file)


def damaged_error(name: str, cause: str) -> ManuscriptError:
    return ManuscriptError(f"{name} is damaged: {cause}. Save, export or download it again.")


def _true_name(info: zipfile.ZipInfo) -> str:
    """Return a member's name, also from the many packers that write UTF-8 and do not say so."""
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode("utf-8")
    return info.filename


def _normalise_path(path: str) -> str:
    path = posixpath.normpath(unquote(path).replace("\\", "/")).lstrip("/")
    return unicodedata.normalize("NFC", path).casefold()
