"""SQL conditions for the memory entries that belong to the story as it is now.

Chapters are moved, unlocked and put back without updating the memory, so every query uses these.
"""

from sqlalchemy import ColumnElement, ScalarSelect
from sqlmodel import and_, col, not_, or_, select

from models.tables import Chapter, ChapterVersion, EntryKind, MemoryEntry

CUT_KINDS = (EntryKind.PASSAGE, EntryKind.STYLE_EXAMPLE)
"""The kinds that are cut from a chapter's text, and so can always be made again."""


def is_current() -> ColumnElement[bool]:
    """For entries joined to their chapters: it is locked, in its book, and in that version."""
    version_id = col(MemoryEntry.version_id)
    return and_(
        col(Chapter.number).is_not(None),
        col(Chapter.locked_version).is_not(None),
        or_(version_id.is_(None), version_id == _locked_version_id()),
    )


def is_kept() -> ColumnElement[bool]:
    """For entries joined to their chapters: the next cut will not take it away."""
    return or_(col(MemoryEntry.kind).not_in(CUT_KINDS), is_current())


def wants_vector() -> ColumnElement[bool]:
    return and_(not_(col(MemoryEntry.embedded)), is_kept())


def _locked_version_id() -> ScalarSelect[int]:
    locked = select(ChapterVersion.id).where(
        ChapterVersion.chapter_id == Chapter.id, ChapterVersion.number == Chapter.locked_version
    )
    return locked.correlate(Chapter).scalar_subquery()
