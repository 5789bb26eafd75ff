"""The sqlite-vec table. It is made at run time, since its width belongs to the embedder."""

import json
from collections.abc import Sequence

from sqlmodel import Session, select

from inkreel.errors import Conflict
from inkreel.providers.roles import Embedder, Floats
from models.tables import MemoryEntry, VectorSpace


def require_space(session: Session, embedder: Embedder) -> bool:
    """Say whether the table exists; raise if it holds another embedder's vectors."""
    space = session.exec(select(VectorSpace)).first()
    if space and (space.embedder, space.dimensions) != (embedder.name, embedder.dimensions):
        raise Conflict(
            f"The story memory was embedded with {space.embedder}, but the embedder is now "
            f"{embedder.name}. Run `inkreel embed` to embed it again."
        )
    return space is not None


def put_vector(session: Session, embedder: Embedder, entry: MemoryEntry, vector: Floats) -> None:
    if not require_space(session, embedder):
        _create_table(session, embedder)
    execute = session.connection().exec_driver_sql
    execute("DELETE FROM memory_vector WHERE entry_id = ?", (entry.id,))
    execute(
        "INSERT INTO memory_vector (entry_id, book_id, chapter_id, kind, embedding) "
        "VALUES (?, ?, ?, ?, ?)",
        (entry.id, entry.book_id, entry.chapter_id, str(entry.kind), vector.tobytes()),
    )


def nearest_among(
    session: Session, embedder: Embedder, vector: Floats, entry_ids: Sequence[int], limit: int
) -> list[tuple[int, float]]:
    """Return the nearest of those entries, each with its cosine distance."""
    if not require_space(session, embedder) or not entry_ids:
        return []
    rows = session.connection().exec_driver_sql(
        "SELECT entry_id, distance FROM memory_vector WHERE embedding MATCH ? AND k = ? "
        "AND entry_id IN (SELECT value FROM json_each(?))",
        (vector.tobytes(), limit, json.dumps(list(entry_ids))),
    )
    return sorted(((row[0], row[1]) for row in rows), key=lambda row: row[1])[:limit]


def _create_table(session: Session, embedder: Embedder) -> None:
    execute = session.connection().exec_driver_sql
    execute(
        "CREATE VIRTUAL TABLE memory_vector USING vec0(entry_id INTEGER PRIMARY KEY, "
        "book_id INTEGER PARTITION KEY, chapter_id INTEGER, kind TEXT, "
        f"embedding FLOAT[{embedder.dimensions:d}] distance_metric=cosine, chunk_size=128)"
    )
    execute(
        "CREATE TRIGGER memory_vector_follows_entry AFTER DELETE ON memory_entry "
        "BEGIN DELETE FROM memory_vector WHERE entry_id = old.id; END"
    )
    session.add(VectorSpace(embedder=embedder.name, dimensions=embedder.dimensions))
    session.flush()
