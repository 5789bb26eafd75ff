"""What story memory lacks of each book."""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from inkreel.providers.registry import embedder_for
from inkreel.remedies import Remedy, join_message
from models.index.vectors import current_space, is_foreign
from models.queries.books import find_book
from models.tables import Book
from models.workspace import Workspace
from operations.memory.index_chapters import chapters_to_cut, entries_to_embed
from operations.providers.embedders import preferred_embedder


@dataclass(frozen=True)
class MemoryGap:
    book: str
    chapters: int
    """How many chapters' passages or style examples are not of their locked version."""
    vectors: int
    """How many entries wait for a vector."""

    @property
    def message(self) -> str:
        chapters = "1 chapter is" if self.chapters == 1 else f"{self.chapters:,} chapters are"
        entries = "1 entry waits" if self.vectors == 1 else f"{self.vectors:,} entries wait"
        lacks = [f"{chapters} not up to date"] if self.chapters else []
        lacks += [f"{entries} to be embedded"] if self.vectors else []
        return join_message(
            f"In the story memory of {self.book}, {' and '.join(lacks)}, so search may miss "
            "things.",
            Remedy.FILL_MEMORY(book=self.book),
        )


def memory_gaps(workspace: Workspace) -> list[MemoryGap]:
    """Return a gap for each book that has one. After a change of embedder, that is every book."""
    embedder = embedder_for(preferred_embedder(workspace))
    with workspace.db.read() as session:
        every = is_foreign(current_space(session), embedder)
        gaps = (gap_of(session, book, every=every) for book in books_named(session, None))
        return [gap for gap in gaps if gap]


def gap_of(session: Session, book: Book, *, every: bool = False) -> MemoryGap | None:
    """Return what the book lacks, if anything. With `every`, stored vectors do not count."""
    chapters = len(chapters_to_cut(session, book.id))
    vectors = len(entries_to_embed(session, book.id, every=every))
    return MemoryGap(book.slug, chapters, vectors) if chapters or vectors else None


def books_named(session: Session, slug: str | None) -> list[Book]:
    """Return that book, or for None every book, archived or not."""
    if slug is None:
        return list(session.exec(select(Book).order_by(col(Book.id))))
    return [find_book(session, slug)]
