"""The scope of a search, and the entries that lie within it."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select as select_many
from sqlmodel import Session, col, func, or_, select

from inkreel.errors import InvalidInput
from inkreel.remedies import Remedy
from models.index.current_entries import is_current
from models.queries.books import find_book
from models.tables import Book, Chapter, EntryKind, MemoryEntry, Picture


@dataclass(frozen=True)
class Scope:
    book: str | None = None
    """A book, with the earlier books of its series. By default, all that are not archived."""
    kind: EntryKind | None = None
    """By default, every kind but pictures."""
    before: int | None = None
    """Keeps to what comes before this chapter of `book`."""

    def __post_init__(self) -> None:
        if self.before is not None and self.book is None:
            raise InvalidInput(Remedy.NAME_SEARCHED_BOOK())
        if self.before is not None and self.before < 1:
            raise InvalidInput(
                "Chapters are numbered from 1,", Remedy.RAISE_BEFORE(before=self.before)
            )


class Candidate(NamedTuple):
    id: int
    book_id: int
    chapter_id: int
    chapter: int
    start: int | None
    end: int | None
    characters: int
    language: str
    embedded: bool


def parse_kind(text: str) -> EntryKind:
    try:
        return EntryKind(text.strip().lower().replace("-", "_"))
    except ValueError:
        kinds = ", ".join(EntryKind)
        raise InvalidInput(f"There is no kind called {text!r}. Use one of: {kinds}.") from None


def books_in(session: Session, scope: Scope) -> list[Book]:
    """Return the books in the order of their series."""
    books = select(Book).filter_by(archived=False).order_by(col(Book.series_id), col(Book.position))
    if scope.book is None:
        return list(session.exec(books))
    named = find_book(session, scope.book)
    earlier = books.where(Book.series_id == named.series_id, Book.position < named.position)
    return [*session.exec(earlier), named]


def candidates_in(session: Session, scope: Scope, book: Book) -> list[Candidate]:
    """Return the book's entries that pass every filter, in the story's order."""
    entry, kind = MemoryEntry, col(MemoryEntry.kind)
    place = entry.id, entry.book_id, entry.chapter_id, Chapter.number, entry.start, entry.end
    length, language, embedded = func.length(entry.text), col(entry.language), col(entry.embedded)
    query = select_many(*map(col, place), length, language, embedded)
    query = query.join(Chapter, col(Chapter.id) == entry.chapter_id)
    query = query.outerjoin(Picture, col(Picture.id) == entry.picture_id).where(
        col(Chapter.book_id) == book.id,
        is_current(),
        kind == scope.kind if scope.kind else kind != EntryKind.SCENE_IMAGE,
        or_(col(Picture.id).is_(None), col(Picture.rejected).is_(False)),
    )
    query = query.order_by(col(Chapter.number), col(entry.start), kind, col(entry.id))
    rows = session.connection().execute(query)
    before = scope.before if book.slug == scope.book else None
    return [c for c in map(Candidate._make, rows.all()) if before is None or c.chapter < before]
