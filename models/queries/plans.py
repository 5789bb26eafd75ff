"""Finding series, plans, and the text that later chapters build on."""

from typing import NamedTuple

from sqlmodel import Session, and_, col, func, select

from inkreel.errors import NotFound
from inkreel.files import slugify
from models.tables import Book, Chapter, ChapterAnalysis, ChapterPlan, ChapterVersion, Series
from models.write_validation import predecessors


class WrittenChapter(NamedTuple):
    """A chapter with words: its locked version, or else its draft."""

    book: Book
    chapter: Chapter
    version_id: int
    reading: ChapterAnalysis | None

    @property
    def is_locked(self) -> bool:
        return self.chapter.locked_version is not None


def series_named(session: Session, name: str | None) -> Series | None:
    return session.exec(select(Series).filter_by(slug=slugify(name))).first() if name else None


def find_series(session: Session, name: str) -> Series:
    if series := series_named(session, name):
        return series
    known = ", ".join(session.exec(select(Series.slug).order_by(Series.slug).limit(20)))
    raise NotFound(f"There is no series called {name!r}. The series are: {known or 'none yet'}.")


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


def plan_of(session: Session, chapter: Chapter) -> ChapterPlan | None:
    plans = select(ChapterPlan).filter_by(chapter_id=chapter.id)
    return session.exec(plans.order_by(col(ChapterPlan.id).desc()).limit(1)).first()


def is_planned_by_owner(session: Session, chapter: Chapter) -> bool:
    """Say whether the owner wrote or edited its beats. Arthur never replaces those."""
    plan = plan_of(session, chapter)
    return bool(plan and plan.commission_id is None and plan.beats)


def told_in(session: Session, book: Book) -> list[WrittenChapter]:
    counts = ChapterVersion.number == func.coalesce(Chapter.locked_version, Chapter.version)
    query = select(Chapter, ChapterVersion.id, ChapterAnalysis).select_from(Chapter)
    query = query.join(ChapterVersion, and_(ChapterVersion.chapter_id == Chapter.id, counts))
    query = query.outerjoin(ChapterAnalysis, col(ChapterAnalysis.version_id) == ChapterVersion.id)
    query = query.where(Chapter.book_id == book.id, col(Chapter.number).is_not(None))
    rows = session.exec(query.where(ChapterVersion.words > 0).order_by(col(Chapter.number)))
    return [WrittenChapter(book, *row) for row in rows]


def told_before(session: Session, book: Book, number: int | None = None) -> list[WrittenChapter]:
    """Return the series up to that chapter, or through the whole book."""
    own = [t for t in told_in(session, book) if number is None or (t.chapter.number or 0) < number]
    return [t for earlier in books_before(session, book) for t in told_in(session, earlier)] + own
