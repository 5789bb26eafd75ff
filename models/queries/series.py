"""Finding and adding series, their books and their pronunciations."""

from sqlmodel import Session, col, select

from inkreel.errors import NotFound
from inkreel.files import slugify
from models.database import add_row
from models.queries.books import checked_title, free_slug
from models.tables import Book, Series
from models.tables.episodes import Pronunciation
from models.workspace import Workspace
from models.write_validation import predecessors


def series_named(session: Session, name: str | None) -> Series | None:
    return session.exec(select(Series).filter_by(slug=slugify(name))).first() if name else None


def find_series(session: Session, name: str) -> Series:
    if series := series_named(session, name):
        return series
    known = ", ".join(session.exec(select(Series.slug).order_by(Series.slug).limit(20)))
    raise NotFound(f"There is no series called {name!r}. The series are: {known or 'none yet'}.")


def get_series(workspace: Workspace, name: str) -> Series:
    with workspace.db.read() as session:
        return find_series(session, name)


def books_of(session: Session, series_id: int) -> list[Book]:
    books = select(Book).filter_by(series_id=series_id).order_by(col(Book.position))
    return list(session.exec(books))


def books_before(session: Session, book: Book) -> list[Book]:
    """Return its series' earlier books, after those of any series that it is a sequel to."""
    books = {other.id: other for other in session.exec(select(Book))}
    followed, chain = predecessors(books.values()), [book.id]
    while chain[-1] in followed and followed[chain[-1]] not in chain:
        chain.append(followed[chain[-1]])
    return [books[earlier] for earlier in chain[:0:-1] if not books[earlier].archived]


def find_or_add_series(session: Session, name: str) -> Series:
    """Return the series of that name, made if need be."""
    if series := series_named(session, name):
        return series
    return add_row(session, Series(slug=slugify(name), title=series_title_from(name)))


def series_title_from(name: str) -> str:
    title = checked_title(name)
    return title.replace("-", " ").title() if title == slugify(title) else title


def add_book(session: Session, slug: str, *, title: str, language: str, series: str = "") -> Book:
    """Add an empty book at the end of a series, by default one of its own."""
    if series:
        joined = find_or_add_series(session, series)
    else:
        joined = Series(slug=free_slug(session, slug, Series), title=title, is_implicit=True)
        add_row(session, joined)
    position = len(books_of(session, joined.id)) + 1
    book = Book(series_id=joined.id, position=position, slug=slug, title=title, language=language)
    return add_row(session, book)


def pronunciations_of(session: Session, series_id: int) -> dict[str, str]:
    rows = select(Pronunciation.written, Pronunciation.spoken).filter_by(series_id=series_id)
    return dict(sorted(session.exec(rows).all()))
