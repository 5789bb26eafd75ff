"""Finding a universe's chapters and claims, and the sections of its canon documents."""

from typing import NamedTuple

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from models.database import add_row
from models.tables import (
    Book,
    Chapter,
    ChapterCheck,
    ClaimStatus,
    Document,
    Section,
    SectionEdit,
    Series,
)


class CurrentSection(NamedTuple):
    section: Section
    edit: SectionEdit


def sections_of(
    session: Session, series: Series, document: Document, *, until: int | None = None
) -> list[CurrentSection]:
    """Return the sections as they are, or were at that edit. A universe shares its franchise."""
    other = aliased(SectionEdit)
    newest = select(func.max(other.id)).where(other.section_id == Section.id)
    newest = newest if until is None else newest.where(other.id <= until)
    query = select(Section, SectionEdit).join(Series).filter(col(Section.document) == document)
    query = query.join(SectionEdit, col(SectionEdit.id) == newest.scalar_subquery())
    is_shared = document is Document.FRANCHISE and series.universe_id
    query = query.where(
        Series.universe_id == series.universe_id if is_shared else Series.id == series.id
    )
    rows = session.exec(query.order_by(col(Section.id)))
    return [CurrentSection(*row) for row in rows if not row[1].is_deleted]


def last_edit(session: Session) -> int:
    return session.exec(select(func.max(SectionEdit.id))).one() or 0


def put_section(
    session: Session, section: Section, heading: str, text: str, *, by: str, always: bool = False
) -> SectionEdit:
    """Save a section's new state. Empty text deletes the section, and its history stays."""
    add_row(session, section)
    edit = SectionEdit(
        section_id=section.id, by=by, heading=heading, text=text, always=always, is_deleted=not text
    )
    return add_row(session, edit)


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
