"""How much import will read. A long novel has about 3 MB of text."""

from inkreel.errors import ManuscriptError

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 300 * MEGABYTE
"""A DOCX or EPUB as it lies on disk, pictures included."""
MAX_TEXT_BYTES = 30 * MEGABYTE
"""A text, Markdown or HTML file, or those of one folder together."""
MAX_UNPACKED_BYTES = 100 * MEGABYTE
"""The text and markup in a DOCX or EPUB. Pictures are never unpacked."""
MAX_FILES = 10_000
"""In one archive or folder."""
MAX_NESTING = 100
"""Elements within elements, or quotations within quotations."""
MAX_FOLDER_NESTING = 8


def check_size(name: str, size: int, limit: int, *, unpacked: bool = False) -> None:
    if size > limit:
        raise ManuscriptError(
            f"{name} is too large: it {'unpacks to' if unpacked else 'holds'} more than the limit "
            f"of {limit // MEGABYTE} MB. If it really is a manuscript, split it into books."
        )


def check_file_count(name: str, count: int) -> None:
    if count > MAX_FILES:
        raise ManuscriptError(
            f"{name} holds more than the limit of {MAX_FILES:,} files. Import only the book's own."
        )


def check_nesting(name: str, depth: int, limit: int = MAX_NESTING) -> None:
    if depth > limit:
        raise ManuscriptError(
            f"{name} is nested deeper than the limit of {limit} levels. "
            "Save the text in a simpler form and import that."
        )
