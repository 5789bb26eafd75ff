"""Facts in story memory. Each belongs to a chapter, and is found while that chapter is locked."""

from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from inkreel.errors import Conflict, InvalidInput, NotFound, ProviderError
from inkreel.providers.protocols import Floats
from inkreel.remedies import join_message
from models.index.vectors import put_vector, require_space
from models.queries.books import find_book, find_chapter
from models.tables import Book, Chapter, EntryKind, MemoryEntry
from models.workspace import Workspace
from operations.providers.context import embedder_of
from operations.providers.embedders import checked_vectors

_MAX_CHARACTERS = 1000


@dataclass(frozen=True)
class Fact:
    id: int
    book: str
    chapter: int | None
    """None while its chapter is out of the book."""
    text: str
    warning: str | None = None
    """Why a fact that was just saved has no vector."""


def list_facts(workspace: Workspace, slug: str) -> list[Fact]:
    with workspace.db.read() as session:
        facts = select(MemoryEntry).filter_by(kind=EntryKind.FACT)
        facts = facts.filter_by(book_id=find_book(session, slug).id).join(Chapter)
        entries = session.exec(facts.order_by(col(Chapter.number), col(MemoryEntry.id))).all()
        return [_fact(session, entry) for entry in entries]


def add_fact(workspace: Workspace, slug: str, chapter: int, text: str) -> Fact:
    """Record what is known from that chapter on. If the embedder fails, the words are kept."""
    text = _checked_text(text)
    with workspace.db.read() as session:
        find_chapter(session, find_book(session, slug), chapter)
    vector, warning = _embed(workspace, text)
    with workspace.db.write() as session:
        owner = find_chapter(session, find_book(session, slug), chapter)
        entry = MemoryEntry(
            kind=EntryKind.FACT, book_id=owner.book_id, chapter_id=owner.id, text=text
        )
        return replace(_save(workspace, session, entry, vector), warning=warning)


def update_fact(workspace: Workspace, edited: Fact, text: str) -> Fact:
    """Reword a fact, unless it has been reworded since `edited` was read."""
    text = _checked_text(text)
    if text == edited.text:
        return edited
    vector, warning = _embed(workspace, text)
    with workspace.db.write() as session:
        entry = _find_fact(session, edited.id)
        if entry.text != edited.text:
            raise Conflict(
                f"The fact has been changed to “{entry.text}” since you read it. "
                "Your text was not saved: compare the two, then save again."
            )
        entry.text = text
        return replace(_save(workspace, session, entry, vector), warning=warning)


def delete_fact(workspace: Workspace, fact_id: int) -> None:
    with workspace.db.write() as session:
        session.delete(_find_fact(session, fact_id))


def _checked_text(text: str) -> str:
    text = " ".join(text.encode(errors="replace").decode().replace("\0", " ").split())
    if not any(map(str.isalnum, text)):
        raise InvalidInput("A fact needs words. Write it as a sentence.")
    if len(text) > _MAX_CHARACTERS:
        raise InvalidInput(
            f"A fact can have {_MAX_CHARACTERS:,} characters, and this one has "
            f"{len(text):,}. Split it into several."
        )
    return text


def _embed(workspace: Workspace, text: str) -> tuple["Floats | None", str | None]:
    embedder = embedder_of(workspace)
    try:
        with workspace.db.read() as session:
            require_space(session, embedder)
        return checked_vectors(embedder, [text])[0], None
    except (Conflict, ProviderError) as error:
        warning = "Only keywords find this fact until `inkreel embed` has run."
        return None, join_message(warning, error)


def _save(
    workspace: Workspace, session: Session, entry: MemoryEntry, vector: "Floats | None"
) -> Fact:
    session.add(entry)
    session.flush()
    if vector is not None:
        put_vector(session, embedder_of(workspace), entry, vector)
    return _fact(session, entry)


def _find_fact(session: Session, fact_id: int) -> MemoryEntry:
    entry = session.get(MemoryEntry, fact_id)
    if entry is None or entry.kind is not EntryKind.FACT:
        raise NotFound(f"There is no fact {fact_id}. It may have been deleted.")
    return entry


def _fact(session: Session, entry: MemoryEntry) -> Fact:
    book, chapter = session.get_one(Book, entry.book_id), session.get_one(Chapter, entry.chapter_id)
    return Fact(entry.id, book.slug, chapter.number, entry.text)
