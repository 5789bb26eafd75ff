"""SQL conditions for the memory entries that belong to the story as it is now.

Chapters are moved, unlocked and put back without updating the memory, so every query uses these.
The query must join the entries to their chapters.
"""

from sqlalchemy import ColumnElement
from sqlmodel import and_, col, not_, or_, select

from models.queries.books import IS_LOCKED_VERSION
from models.tables import Chapter, ChapterVersion, EntryKind, MemoryEntry

CUT_KINDS = (EntryKind.PASSAGE, EntryKind.STYLE_EXAMPLE)
"""The kinds that are cut from a chapter's text, and so can always be made again."""


def is_current() -> ColumnElement[bool]:
    """The entry's chapter is locked, in its book, and in the entry's version."""
    version_id = col(MemoryEntry.version_id)
    locked = select(ChapterVersion.id).where(IS_LOCKED_VERSION).correlate(Chapter).scalar_subquery()
    return and_(
        col(Chapter.number).is_not(None),
        col(Chapter.locked_version).is_not(None),
        or_(version_id.is_(None), version_id == locked),
    )


def is_kept() -> ColumnElement[bool]:
    """Cutting the entry's chapter into passages again will not delete the entry."""
    return or_(col(MemoryEntry.kind).not_in(CUT_KINDS), is_current())


def wants_vector() -> ColumnElement[bool]:
    return and_(not_(col(MemoryEntry.embedded)), is_kept())
