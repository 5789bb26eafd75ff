"""Where a book's editions keep their files."""

from collections.abc import Sequence
from pathlib import Path

from inkreel import files
from inkreel.editions.kdp import tidy_keywords
from models.tables import Book
from models.workspace import Workspace


def kept_folder(workspace: Workspace, book: Book) -> Path:
    """For what cannot be made again."""
    return workspace.media / "editions" / book.slug


def cache_folder(workspace: Workspace, book: Book) -> Path:
    """For what costs only time to make again, and so stays out of backups."""
    return workspace.home / "cache" / "editions" / book.slug


def keywords_of(workspace: Workspace, book: Book) -> list[str]:
    path = _keywords_file(workspace, book)
    return tidy_keywords(files.read_text(path).splitlines()) if path.is_file() else []


def save_keywords(workspace: Workspace, book: Book, keywords: Sequence[str]) -> None:
    lines = "".join(f"{keyword}\n" for keyword in tidy_keywords(keywords))
    files.write_text(_keywords_file(workspace, book), lines)


def _keywords_file(workspace: Workspace, book: Book) -> Path:
    return kept_folder(workspace, book) / "keywords.txt"
