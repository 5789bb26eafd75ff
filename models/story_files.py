"""Where a series' and a book's own files lie."""

from pathlib import Path

from inkreel import files
from models.tables import Book, Series
from models.workspace import Workspace


def series_folder(workspace: Workspace, series: Series) -> Path:
    return workspace.media / "arthur" / "series" / series.slug


def book_folder(workspace: Workspace, series: Series, book: Book) -> Path:
    """A book that has changed series keeps the folder that it had."""
    own = series_folder(workspace, series) / "books" / book.slug
    return own if own.is_dir() else next(own.parents[2].glob(f"*/books/{book.slug}"), own)


def stored_path(workspace: Workspace, path: Path) -> str:
    return path.relative_to(workspace.home).as_posix()


def write_with_backup(path: Path, text: str) -> None:
    """Write a file that the owner edits, and keep the one it replaces beside it as `.bak`."""
    if path.is_file():
        files.write_bytes(path.with_suffix(".bak"), path.read_bytes())
    files.write_text(path, text)
