"""Entities' stored vectors, made when a description is saved and only read when a prompt is."""

from typing import Any

from sqlmodel import col, select

from inkreel.assets import key_of
from inkreel.errors import ProviderError
from inkreel.providers.protocols import Embedder
from inkreel.providers.registry import embedder_for
from inkreel.remedies import join_message
from models.index.vectors import packed
from models.queries.entities import entities_of
from models.tables import Book, Entity, EntityVector
from models.workspace import Workspace
from operations.providers.embedder_choice import embedder_in_use
from operations.providers.vector_validation import checked_vectors
from operations.runs.context import RunContext


def embed_entities(workspace: Workspace, book_id: int, embedder: Embedder) -> list[str]:
    """Embed those whose description is new, and return a warning if that cannot be done."""
    with workspace.db.read() as session:
        entities = entities_of(session, session.get_one(Book, book_id))
        stored = select(EntityVector.entity_id, EntityVector.digest).filter_by(
            embedder=embedder.name
        )
        digests = dict(session.exec(stored).all())
    texts = {e.id: f"{e.name}: {e.description}" for e in entities if e.description}
    if not (
        texts := {id_: text for id_, text in texts.items() if digests.get(id_) != key_of(text)}
    ):
        return []
    try:
        vectors = checked_vectors(embedder, list(texts.values()))
    except ProviderError as error:
        return [
            join_message(
                "New characters and places are linked only by their relations for now.", error
            )
        ]
    with workspace.db.write() as session:
        old = select(EntityVector).where(col(EntityVector.entity_id).in_(texts))
        rows = {row.entity_id: row for row in session.exec(old)}
        for (id_, text), vector in zip(texts.items(), vectors, strict=True):
            fresh: dict[str, Any] = {
                "embedder": embedder.name,
                "digest": key_of(text),
                "vector": packed(vector),
            }
            if session.get(Entity, id_):
                session.add(
                    (rows.get(id_) or EntityVector(entity_id=id_, **fresh)).sqlmodel_update(fresh)
                )
    return []


def embed_entities_for(ctx: RunContext, book_id: int) -> None:
    embedder = embedder_for(embedder_in_use(ctx.workspace), ctx.provider_context)
    for warning in embed_entities(ctx.workspace, book_id, embedder):
        ctx.warn(warning)
