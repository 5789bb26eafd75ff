"""A series' canon documents, as sections with their history."""

from enum import StrEnum

from models.tables.columns import NEVER_REUSE_IDS, Row, owned_by, word_column


class Document(StrEnum):
    BIBLE = "bible"
    WORLD = "world"
    FRANCHISE = "franchise"
    CHARACTERS = "characters"


class Section(Row, table=True):
    __table_args__ = NEVER_REUSE_IDS

    series_id: int = owned_by("series")
    document: Document = word_column(Document)
    book_id: int | None = owned_by("book", default=None)
    """The book that it sums up. Only later books' prompts may have it."""
    source: str = ""
    """A key of the summaries that it was made from."""


class SectionEdit(Row, table=True):
    """A section's newest row is its present state."""

    __tablename__ = "section_edit"
    __table_args__ = NEVER_REUSE_IDS

    section_id: int = owned_by("section")
    by: str
    """`owner`, `file`, `arthur` or `starter`."""
    heading: str
    text: str
    always: bool = False
    """Whether every prompt has it, relevant or not."""
    is_deleted: bool = False
