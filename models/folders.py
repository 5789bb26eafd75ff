"""The folders of the workspace that belong to a series or a book."""

from pathlib import Path

from models.tables import Book, Series
from models.workspace import Workspace


def series_folder(workspace: Workspace, series: Series) -> Path:
    return workspace.media / "arthur" / "series" / series.slug


def book_folder(workspace: Workspace, series: Series, book: Book) -> Path:
    """Return the book's folder. One that has changed series keeps the folder that it had."""
    own = series_folder(workspace, series) / "books" / book.slug
    return own if own.is_dir() else next(own.parents[2].glob(f"*/books/{book.slug}"), own)


def stored_path(workspace: Workspace, path: Path) -> str:
    return path.relative_to(workspace.home).as_posix()


def editions_folder(workspace: Workspace, book: Book) -> Path:
    """Return the folder for the files of its editions that cannot be made again."""
    return workspace.media / "editions" / book.slug


def editions_cache_folder(workspace: Workspace, book: Book) -> Path:
    """Return the folder for editions that cost only time to make, and so stay out of backups."""
    return workspace.home / "cache" / "editions" / book.slug
