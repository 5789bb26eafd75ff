"""Finding chapters' plans, and the text that later chapters build on."""

from typing import NamedTuple

from sqlmodel import Session, and_, col, func, select

from models.queries.series import books_before
from models.tables import Book, Chapter, ChapterAnalysis, ChapterPlan, ChapterVersion


class WrittenChapter(NamedTuple):
    """A chapter with words: its locked version, or else its draft."""

    book: Book
    chapter: Chapter
    version_id: int
    analysis: ChapterAnalysis | None

    @property
    def is_locked(self) -> bool:
        return self.chapter.locked_version is not None

    def text(self, session: Session) -> str:
        return session.get_one(ChapterVersion, self.version_id).text


def plan_of(session: Session, chapter: Chapter) -> ChapterPlan | None:
    plans = select(ChapterPlan).filter_by(chapter_id=chapter.id)
    return session.exec(plans.order_by(col(ChapterPlan.id).desc()).limit(1)).first()


def is_planned_by_owner(session: Session, chapter: Chapter) -> bool:
    """Say whether the owner wrote or edited its beats. Arthur never replaces those."""
    plan = plan_of(session, chapter)
    return bool(plan and plan.commission_id is None and plan.beats)


def written_chapters(session: Session, book: Book) -> list[WrittenChapter]:
    is_used = ChapterVersion.number == func.coalesce(Chapter.locked_version, Chapter.version)
    query = select(Chapter, ChapterVersion.id, ChapterAnalysis).select_from(Chapter)
    query = query.join(ChapterVersion, and_(ChapterVersion.chapter_id == Chapter.id, is_used))
    query = query.outerjoin(ChapterAnalysis, col(ChapterAnalysis.version_id) == ChapterVersion.id)
    query = query.where(Chapter.book_id == book.id, col(Chapter.number).is_not(None))
    rows = session.exec(query.where(ChapterVersion.words > 0).order_by(col(Chapter.number)))
    return [WrittenChapter(book, *row) for row in rows]


def written_before(session: Session, book: Book, number: int | None = None) -> list[WrittenChapter]:
    """Return the series up to that chapter, or through the whole book."""
    earlier = [one for b in books_before(session, book) for one in written_chapters(session, b)]
    own = written_chapters(session, book)
    return earlier + [one for one in own if number is None or (one.chapter.number or 0) < number]
