"""Finding a universe's chapters and claims."""

from sqlmodel import Session, col, select

from models.tables import Book, Chapter, ChapterCheck, ClaimStatus, Series

ESTABLISHED = (ClaimStatus.CONFIRMED, ClaimStatus.CANONICAL)
HELD = (*ESTABLISHED, ClaimStatus.PROPOSED)


def chapters_in_universe(session: Session, book_id: int) -> list[tuple[Chapter, Book]]:
    """Return the chapters that are in their books, series by series, in the story's order."""
    own = session.get_one(Series, session.get_one(Book, book_id).series_id)
    query = select(Chapter, Book).join(Book).join(Series).where(col(Chapter.number).is_not(None))
    query = query.where(
        Series.universe_id == own.universe_id if own.universe_id else Series.id == own.id
    )
    return list(session.exec(query.order_by(*map(col, (Series.id, Book.position, Chapter.number)))))


def check_of(session: Session, chapter_id: int) -> ChapterCheck:
    """Return the chapter's check, or a new one that is not saved."""
    found = session.exec(select(ChapterCheck).filter_by(chapter_id=chapter_id)).first()
    return found or ChapterCheck(chapter_id=chapter_id)
