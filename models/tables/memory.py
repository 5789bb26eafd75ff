"""Story memory. The vectors and keywords of these rows are in `models.index`."""

from enum import StrEnum

from models.tables.columns import NEVER_REUSE_IDS, Row, owned_by, word_column


class EntryKind(StrEnum):
    PASSAGE = "passage"
    FACT = "fact"
    STYLE_EXAMPLE = "style_example"
    SCENE_IMAGE = "scene_image"


class MemoryEntry(Row, table=True):
    __tablename__ = "memory_entry"
    __table_args__ = NEVER_REUSE_IDS

    kind: EntryKind = word_column(EntryKind)
    book_id: int = owned_by("book")
    chapter_id: int = owned_by("chapter")
    version_id: int | None = owned_by("chapter_version", default=None)
    start: int | None = None
    end: int | None = None
    """With `start`, where the text stands in that version."""
    picture_id: int | None = owned_by("picture", default=None)
    text: str


class VectorSpace(Row, table=True):
    """The embedder that the vector table was made for. There is one row at most."""

    __tablename__ = "vector_space"

    embedder: str
    dimensions: int
