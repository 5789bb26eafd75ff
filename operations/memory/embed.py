"""`inkreel embed`: filling gaps in story memory, embedding it again, or changing embedder."""

from collections import Counter
from dataclasses import dataclass

from sqlmodel import Session, col, select

from inkreel.errors import InkreelError
from inkreel.progress import Progress, ignore_progress
from inkreel.providers.protocols import Embedder
from inkreel.providers.registry import RunsOn, embedder_for, runs_on
from inkreel.remedies import join_message
from models.index.current_entries import CUT_KINDS
from models.index.vectors import (
    current_space,
    is_foreign,
    mark_for_embedding,
    packed,
    put_vectors,
    start_space,
)
from models.tables import Book, MemoryEntry
from models.workspace import Workspace
from operations.memory.gaps import books_named, gap_of
from operations.memory.index_chapters import (
    BATCH_SIZE,
    chapters_to_cut,
    cut_chapter,
    embed_entries,
    entries_to_embed,
    source_of,
)
from operations.providers.context import provider_context_for
from operations.providers.embedders import checked_vectors, embedder_in_use, preferred_embedder
from operations.providers.estimates import estimate_embedding
from operations.providers.metering import Purpose


@dataclass(frozen=True)
class Embedded:
    """What was embedded, or in a dry run would be."""

    embedder: str
    dimensions: int | None
    """None if it is not known until the embedder answers."""
    replaced: str | None
    """The embedder whose vectors were dropped, in every book."""
    chapters: int
    """How many were cut into passages again."""
    entries: int
    """How many were given a vector."""
    estimate: str = ""
    """In a dry run, what it would cost; empty if nothing."""


def embed_memory(
    workspace: Workspace,
    slug: str | None = None,
    *,
    force: bool = False,
    dry_run: bool = False,
    progress: Progress = ignore_progress,
) -> Embedded:
    """Bring one book's memory, or all, up to date. Run again, it goes on where it stopped."""
    setting = preferred_embedder(workspace)
    if setting != embedder_in_use(workspace):
        slug = None  # the books share one embedder, and both of these are free
    embedder = embedder_for(setting, provider_context_for(workspace, Purpose("embed")))
    name, dimensions = embedder.name, embedder.dimensions
    with workspace.db.read() as session:
        book_ids = [book.id for book in books_named(session, slug)]
        chapters = [chapter for id_ in book_ids for chapter in chapters_to_cut(session, id_)]
        space = current_space(session)
        replaced = space.embedder if space and is_foreign(space, embedder) else None
        if dry_run:
            under_way = space.redoing if space else []
            texts = []
            for id_ in book_ids:
                every = bool(replaced) or (force and id_ not in under_way)
                texts += _texts_to_embed(session, id_, every=every)
            cost = estimate_embedding(workspace, texts, whole=False).sentence
            return Embedded(name, dimensions, replaced, len(chapters), len(texts), cost)
    for chapter_id in chapters:
        cut_chapter(workspace, chapter_id)
    book_id = book_ids[0] if slug is not None else None
    entries = _change_space(workspace, embedder, book_id, book_ids) if replaced else 0
    if force:
        _start_reembedding(workspace, book_ids)
    for id_ in book_ids:  # one by one, so that each is charged with its own
        entries += embed_entries(workspace, book_id=id_, progress=progress)
    with workspace.db.write() as session:
        if space := current_space(session):
            space.redoing = [id_ for id_ in space.redoing if id_ not in book_ids]
    return Embedded(name, dimensions, replaced, len(chapters), entries)


def switch_embedder_if_needed(workspace: Workspace, progress: Progress = ignore_progress) -> bool:
    """Embed all again if a book's language needs another embedder, and say whether it did."""
    if is_outgrown := preferred_embedder(workspace) != embedder_in_use(workspace):
        embed_memory(workspace, progress=progress)
    return is_outgrown


def _change_space(
    workspace: Workspace, embedder: Embedder, book_id: int | None, book_ids: list[int]
) -> int:
    """Drop the old vectors, but only once the new embedder has shown that it works."""
    with workspace.db.read() as session:
        ids = entries_to_embed(session, book_id, every=True)[:BATCH_SIZE]
        first = select(MemoryEntry).where(col(MemoryEntry.id).in_(ids))
        texts = list(dict.fromkeys(entry.text for entry in session.exec(first)))
    if not texts:
        return 0
    vectors = dict(zip(texts, map(packed, checked_vectors(embedder, texts)), strict=True))
    with workspace.db.write() as session:
        if is_foreign(current_space(session), embedder):  # unless another process was quicker
            start_space(session, embedder, vectors[texts[0]]).redoing = book_ids
        fresh = [(e, vectors[e.text]) for e in session.exec(first) if e.text in vectors]
        put_vectors(session, embedder, fresh)
    return len(fresh)


def _start_reembedding(workspace: Workspace, book_ids: list[int]) -> None:
    """Mark the books' entries. Each keeps its old vector until it has the new one."""
    with workspace.db.write() as session:
        if space := current_space(session):
            new = [id_ for id_ in book_ids if id_ not in space.redoing]
            mark_for_embedding(session, new)
            space.redoing = [*space.redoing, *new]


def _texts_to_embed(session: Session, book_id: int, *, every: bool) -> list[str]:
    """Return the texts of the entries that will want a vector once the book's chapters are cut."""
    waiting, new_texts = set(entries_to_embed(session, book_id, every=every)), Counter[str]()
    for chapter_id in chapters_to_cut(session, book_id):
        source = source_of(session, chapter_id)
        for kind in CUT_KINDS:
            query = select(MemoryEntry).filter_by(chapter_id=chapter_id, kind=kind)
            stored = session.exec(query).all()
            waiting -= {entry.id for entry in stored}
            pieces = Counter(text for _, text in source.cut(kind)) if source else Counter()
            new_texts += pieces - Counter(e.text for e in stored if e.embedded and not every)
    texts = session.exec(select(MemoryEntry.id, MemoryEntry.text).filter_by(book_id=book_id))
    return [*(text for id_, text in texts if id_ in waiting), *new_texts.elements()]


def index_books(workspace: Workspace, slugs: list[str]) -> list[str]:
    """Index the books, and return warnings. Embedding is skipped if it would cost money."""
    with workspace.db.read() as session:
        books = [book for book in session.exec(select(Book)) if book.slug in slugs]
        uncut = [chapter for book in books for chapter in chapters_to_cut(session, book.id)]
    for chapter_id in uncut:
        cut_chapter(workspace, chapter_id)
    with workspace.db.read() as session:
        incomplete = [book for book in books if gap_of(session, book)]
    try:
        if incomplete and runs_on("embedder", workspace.settings.embedder) is RunsOn.SERVICE:
            return [
                "Search finds the new text by keywords alone, because the embedder may cost "
                "money. Run `inkreel embed` to search by meaning too."
            ]
        switch_embedder_if_needed(workspace)
        for book in incomplete:
            embed_entries(workspace, book_id=book.id)
    except InkreelError as error:
        return [join_message("Search finds the new text by keywords alone.", error)]
    return []
