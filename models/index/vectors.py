"""The sqlite-vec table. It is made at run time, since its width belongs to the embedder."""

import json
from collections.abc import Sequence
from typing import Any

from sqlmodel import Session, col, delete, select, update

from inkreel.errors import Conflict
from inkreel.providers.protocols import Embedder, Floats
from models.database import add_row
from models.tables import MemoryEntry, VectorSpace

_MAX_NEAREST = 4096  # as many as sqlite-vec returns at once
_NEAREST = (
    "SELECT entry_id, distance FROM memory_vector WHERE embedding MATCH ? AND k = ? "
    "AND entry_id IN (SELECT value FROM json_each(?))"
)
_TRIGGERS = {
    "memory_vector_follows_entry": "AFTER DELETE ON memory_entry",
    "memory_vector_follows_text": "AFTER UPDATE OF text ON memory_entry WHEN old.text != new.text",
}


def current_space(session: Session) -> VectorSpace | None:
    return session.exec(select(VectorSpace)).first()


def is_foreign(space: VectorSpace | None, embedder: Embedder) -> bool:
    """Say whether the stored vectors are another embedder's."""
    if space is None:
        return False
    return space.embedder != embedder.name or embedder.dimensions not in (None, space.dimensions)


def require_space(session: Session, embedder: Embedder) -> bool:
    """Say whether the table exists; raise if it holds another embedder's vectors."""
    space = current_space(session)
    if space and is_foreign(space, embedder):
        raise Conflict(
            f"The story memory was embedded with {space.embedder} ({space.dimensions} dimensions), "
            f"but the embedder is now {embedder.name}. "
            "Run `inkreel embed` to embed it again."
        )
    return space is not None


def put_vector(session: Session, embedder: Embedder, entry: MemoryEntry, vector: Floats) -> None:
    put_vectors(session, embedder, [(entry, packed(vector))])


def put_vectors(
    session: Session, embedder: Embedder, vectors: Sequence[tuple[MemoryEntry, bytes]]
) -> None:
    """Store each entry's vector, given as packed 32-bit floats."""
    if not vectors:
        return
    if not require_space(session, embedder):
        start_space(session, embedder, vectors[0][1])
    require_width(session, embedder, vectors[0][1])
    session.flush()  # a change of text that is still pending would take the new vector with it
    execute = session.connection().exec_driver_sql
    execute("DELETE FROM memory_vector WHERE entry_id = ?", [(e.id,) for e, _ in vectors])
    execute(
        "INSERT INTO memory_vector (entry_id, book_id, chapter_id, kind, embedding) "
        "VALUES (?, ?, ?, ?, ?)",
        [(e.id, e.book_id, e.chapter_id, str(e.kind), vector) for e, vector in vectors],
    )
    stored = col(MemoryEntry.id).in_([entry.id for entry, _ in vectors])
    session.exec(update(MemoryEntry).where(stored).values(embedded=True))


def known_vectors(session: Session, entries: Sequence[MemoryEntry]) -> dict[str, bytes]:
    """Return the vectors that other entries with the same texts have already, by text."""
    same_text = select(MemoryEntry.text, MemoryEntry.id).filter_by(embedded=True)
    same_text = same_text.where(col(MemoryEntry.digest).in_([entry.digest for entry in entries]))
    entry_ids = dict(session.exec(same_text).all())
    execute = session.connection().exec_driver_sql
    lookup = "SELECT embedding FROM memory_vector WHERE entry_id = ?"
    return {text: execute(lookup, (id_,)).scalar_one() for text, id_ in entry_ids.items()}


def nearest_among(
    session: Session, embedder: Embedder, vector: Floats, entry_ids: Sequence[int], limit: int
) -> list[tuple[int, float]]:
    """Return the nearest of those entries, each with its cosine distance."""
    if not require_space(session, embedder) or not entry_ids:
        return []
    require_width(session, embedder, packed(vector))
    rows = session.connection().exec_driver_sql(
        _NEAREST, (packed(vector), min(limit, _MAX_NEAREST), json.dumps(list(entry_ids)))
    )
    return sorted(((row[0], row[1]) for row in rows), key=lambda row: row[1])[:limit]


def distances_in_book(
    session: Session, vector: Floats, book_id: int, entry_ids: Sequence[int]
) -> list[tuple[int, float]]:
    """Return the cosine distance of each of those entries that has a vector, in no order.

    No other book's vectors are read. Call `require_space` first.
    """
    rows: list[Any] = []
    execute = session.connection().exec_driver_sql
    for first in range(0, len(entry_ids), _MAX_NEAREST):
        some = entry_ids[first : first + _MAX_NEAREST]
        values = packed(vector), len(some), json.dumps(some), book_id
        rows += execute(f"{_NEAREST} AND book_id = ?", values).all()
    return rows


def packed(vector: Floats) -> bytes:
    return vector.astype("float32").tobytes()


def require_width(session: Session, embedder: Embedder, vector: bytes) -> None:
    if (space := current_space(session)) and len(vector) != 4 * space.dimensions:
        raise Conflict(
            f"{embedder.name} now gives vectors of another length than those stored, so its server "
            "has another model. Name that model in INKREEL_EMBEDDER, and run `inkreel embed`."
        )


def start_space(session: Session, embedder: Embedder, sample: bytes) -> VectorSpace:
    """Make an empty table for vectors like `sample`, in place of any other embedder's."""
    dimensions = len(sample) // 4
    execute = session.connection().exec_driver_sql
    execute("DROP TABLE IF EXISTS memory_vector")
    execute(
        "CREATE VIRTUAL TABLE memory_vector USING vec0(entry_id INTEGER PRIMARY KEY, "
        "book_id INTEGER PARTITION KEY, chapter_id INTEGER, kind TEXT, "
        f"embedding FLOAT[{dimensions:d}] distance_metric=cosine, chunk_size=128)"
    )
    for name, moment in _TRIGGERS.items():
        execute(
            f"CREATE TRIGGER IF NOT EXISTS {name} {moment} "
            "BEGIN DELETE FROM memory_vector WHERE entry_id = old.id; END"
        )
    session.exec(update(MemoryEntry).filter_by(embedded=True).values(embedded=False))
    session.exec(delete(VectorSpace))
    return add_row(session, VectorSpace(embedder=embedder.name, dimensions=dimensions))


def mark_for_embedding(session: Session, book_ids: Sequence[int]) -> None:
    marked = update(MemoryEntry).where(col(MemoryEntry.book_id).in_(book_ids))
    session.exec(marked.values(embedded=False))
