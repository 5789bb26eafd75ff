"""The steps that bring story memory in step with a book's locked chapters."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col, select

from inkreel.progress import Progress, ignore_progress
from inkreel.providers.protocols import Embedder
from inkreel.text.markup import Span, plain
from inkreel.text.passages import passage_spans
from inkreel.text.style_examples import style_example_spans
from models.index.current_entries import CUT_KINDS, is_kept, wants_vector
from models.index.vectors import current_space, known_vectors, packed, put_vectors, require_space
from models.queries.books import IS_LOCKED_VERSION
from models.tables import Book, Chapter, ChapterVersion, EntryKind, MemoryEntry
from models.workspace import Workspace
from operations.providers.context import embedder_of
from operations.providers.embedders import checked_vectors

BATCH_SIZE = 96
"""How many entries are embedded between commits, and so the most that an interruption loses."""

_CUTTERS: dict[EntryKind, Callable[[str, str], list[Span]]] = {
    EntryKind.PASSAGE: passage_spans,
    EntryKind.STYLE_EXAMPLE: style_example_spans,
}


@dataclass(frozen=True)
class ChapterSource:
    """The locked text that a chapter's entries are cut from."""

    book_id: int
    version_id: int
    language: str
    text: str

    def cut(self, kind: EntryKind) -> list[tuple[Span, str]]:
        spans = _CUTTERS[kind](self.text, self.language)
        return [(span, plain(span.of(self.text))) for span in spans]


def chapters_with_gaps(session: Session, book_id: int) -> list[int]:
    """Return the ids of the chapters that must be cut or embedded."""
    unembedded = select(Chapter.id).join(MemoryEntry).where(Chapter.book_id == book_id)
    lacking = session.exec(unembedded.where(wants_vector()).distinct())
    return sorted({*lacking, *chapters_to_cut(session, book_id)})


def chapters_to_cut(session: Session, book_id: int) -> list[int]:
    """Return the ids of the chapters whose passages or style examples are out of step."""
    language = session.exec(select(Book.language).filter_by(id=book_id)).first()
    locked = select(Chapter.id, ChapterVersion.id).join(ChapterVersion, IS_LOCKED_VERSION)
    versions = session.exec(locked.where(Chapter.book_id == book_id, ChapterVersion.words > 0))
    expected = {(c, kind, version, language) for c, version in versions for kind in CUT_KINDS}
    stored = select(
        MemoryEntry.chapter_id, MemoryEntry.kind, MemoryEntry.version_id, MemoryEntry.language
    ).where(MemoryEntry.book_id == book_id, col(MemoryEntry.kind).in_(CUT_KINDS))
    present: set[tuple[Any, ...]] = {tuple(row) for row in session.exec(stored.distinct())}
    return sorted({row[0] for row in present.symmetric_difference(expected)})


def cut_chapter(
    workspace: Workspace, chapter_id: int, kinds: Collection[EntryKind] = CUT_KINDS
) -> None:
    """Make the chapter's passages and style examples those of its locked version, if any."""
    while True:
        with workspace.db.read() as session:
            source = source_of(session, chapter_id)
        pieces = {kind: source.cut(kind) if source else [] for kind in kinds}
        with workspace.db.write() as session:
            if source_of(session, chapter_id) == source:  # else it was locked anew meanwhile
                for kind in kinds:
                    _replace_entries(session, chapter_id, kind, source, pieces[kind])
                return


def embed_entries(
    workspace: Workspace,
    *,
    book_id: int | None = None,
    progress: Progress = ignore_progress,
    embedder: Embedder | None = None,
) -> int:
    """Give vectors to the entries that lack them, and return how many got one.

    Raises `Conflict` if the memory holds another embedder's vectors.
    """
    embedder = embedder or embedder_of(workspace, book_id=book_id)
    with workspace.db.read() as session:
        waiting = entries_to_embed(session, book_id)
        if waiting:
            require_space(session, embedder)
    stored = 0
    for done in range(0, len(waiting), BATCH_SIZE):
        progress(done, len(waiting))
        stored += _embed_batch(workspace, embedder, waiting[done : done + BATCH_SIZE])
    if stored:
        _finish_reembedding(workspace)
    progress(len(waiting), len(waiting))
    return stored


def entries_to_embed(session: Session, book_id: int | None, *, every: bool = False) -> list[int]:
    """Return the ids of the entries that lack a vector; with `every`, of those with one too."""
    waiting = select(MemoryEntry.id).join(Chapter).where(is_kept() if every else wants_vector())
    if book_id is not None:
        waiting = waiting.where(MemoryEntry.book_id == book_id)
    return list(session.exec(waiting.order_by(col(MemoryEntry.id))))


def source_of(session: Session, chapter_id: int) -> ChapterSource | None:
    """Return the chapter's locked text, unless it is unlocked, taken out or deleted."""
    query = select(Book.id, ChapterVersion.id, Book.language, ChapterVersion.text).select_from(Book)
    query = query.join(Chapter).join(ChapterVersion, IS_LOCKED_VERSION)
    row = session.exec(query.where(Chapter.id == chapter_id)).first()
    return ChapterSource(*row) if row else None


def _replace_entries(
    session: Session,
    chapter_id: int,
    kind: EntryKind,
    source: ChapterSource | None,
    pieces: list[tuple[Span, str]],
) -> None:
    """Store the pieces. An entry whose text is unchanged is moved, and keeps its vector."""
    old_entries = defaultdict(list)
    stored = select(MemoryEntry).filter_by(chapter_id=chapter_id)
    for entry in session.exec(stored.order_by(col(MemoryEntry.start).desc())).all():
        if entry.kind is kind:
            old_entries[entry.text].append(entry)
        elif entry.kind not in CUT_KINDS and source:
            entry.language = source.language
    for span, text in pieces:
        assert source
        if old_entries[text]:
            entry = old_entries[text].pop()
        else:
            entry = MemoryEntry(kind=kind, book_id=source.book_id, chapter_id=chapter_id, text=text)
            session.add(entry)
        entry.start, entry.end = span
        entry.version_id, entry.language = source.version_id, source.language
    for entry in (entry for entries in old_entries.values() for entry in entries):
        session.delete(entry)


def _embed_batch(workspace: Workspace, embedder: Embedder, entry_ids: list[int]) -> int:
    waiting = select(MemoryEntry).filter_by(embedded=False)
    waiting = waiting.where(col(MemoryEntry.id).in_(entry_ids))
    with workspace.db.read() as session:
        require_space(session, embedder)
        entries = session.exec(waiting).all()
        space = current_space(session)
        is_reembedded = space and any(entry.book_id in space.redoing for entry in entries)
        known = {} if is_reembedded else known_vectors(session, entries)
    if texts := list(dict.fromkeys(entry.text for entry in entries if entry.text not in known)):
        known |= zip(texts, map(packed, checked_vectors(embedder, texts)), strict=True)
    with workspace.db.write() as session:
        # An entry may have been reworded or deleted while the embedder worked.
        fresh = [(e, known[e.text]) for e in session.exec(waiting) if e.text in known]
        put_vectors(session, embedder, fresh)
    return len(fresh)


def _finish_reembedding(workspace: Workspace) -> None:
    """Mark a re-embedding as ended if no entry waits, so that `--force` starts afresh."""
    with workspace.db.write() as session:
        space = current_space(session)
        if space and not any(entries_to_embed(session, book_id) for book_id in space.redoing):
            space.redoing = []
