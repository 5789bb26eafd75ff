"""The sections of a series' canon documents."""

from typing import NamedTuple

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from models.database import add_row
from models.tables import Document, Section, SectionEdit, Series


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
