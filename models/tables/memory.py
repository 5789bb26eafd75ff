"""Story memory. The vectors and keywords of these rows are in `models.index`."""

from enum import StrEnum
from hashlib import sha256

from sqlalchemy import Connection, event
from sqlmodel import Field, select

from inkreel.text.keywords import keywords
from models.tables.books import Book
from models.tables.columns import NEVER_REUSE_IDS, Row, json_column, owned_by, word_column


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
    """None for an entry that holds whichever version of its chapter is locked."""
    start: int | None = None
    end: int | None = None
    """With `start`, where the text stands in that version."""
    picture_id: int | None = owned_by("picture", default=None)
    embedded: bool = False
    """Whether it needs no new vector. Only `models.index.vectors` and a change of text set it."""
    language: str = ""
    """That of its keywords. Left empty, it is filled in when the row is saved."""
    digest: str = Field(default="", index=True)
    """Of the text, so that entries with one text are embedded once."""
    text: str
    keywords: str = ""
    """What triggers copy to the keyword index."""


class VectorSpace(Row, table=True):
    """The embedder that the vector table was made for. There is one row at most."""

    __tablename__ = "vector_space"

    embedder: str
    dimensions: int
    redoing: list[int] = json_column(list)
    """The ids of the books whose re-embedding has begun and not ended."""


def index_term(keyword: str, book_id: int) -> str:
    """Return the book's own term for a keyword, so that a search reads no other book's."""
    return f"{keyword}_{book_id}"


@event.listens_for(MemoryEntry, "before_insert")
@event.listens_for(MemoryEntry, "before_update")
def _derive_from_text(_: object, connection: Connection, entry: MemoryEntry) -> None:
    if entry.kind == EntryKind.SCENE_IMAGE:
        entry.language = "en"  # pictures are described in English
    elif not entry.language:
        language = select(Book.language).filter_by(id=entry.book_id)
        entry.language = connection.execute(language).scalar_one()
    digest = sha256(entry.text.encode()).hexdigest()[:32]
    if digest != entry.digest:
        entry.digest, entry.embedded = digest, False
    terms = (index_term(word, entry.book_id) for word in keywords(entry.text, entry.language))
    entry.keywords = " ".join(terms)
