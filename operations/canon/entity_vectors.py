"""Entities' vectors, which are stored when a description is saved, so that a prompt is free."""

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
from operations.providers.embedders import checked_vectors, embedder_in_use
from operations.runs.context import RunContext


def embed_entities(workspace: Workspace, book_id: int, embedder: Embedder) -> list[str]:
    """Embed the entities whose description is new, and return a warning if that fails."""
    stored = select(EntityVector.entity_id, EntityVector.digest).filter_by(embedder=embedder.name)
    with workspace.db.read() as session:
        entities = entities_of(session, session.get_one(Book, book_id))
        digests = dict(session.exec(stored).all())
    texts = {e.id: f"{e.name}: {e.description}" for e in entities if e.description}
    texts = {id_: text for id_, text in texts.items() if digests.get(id_) != key_of(text)}
    if not texts:
        return []
    try:
        vectors = checked_vectors(embedder, list(texts.values()))
    except ProviderError as error:
        warning = "New characters and places are linked only by their relations for now."
        return [join_message(warning, error)]
    with workspace.db.write() as session:
        for old in session.exec(select(EntityVector).where(col(EntityVector.entity_id).in_(texts))):
            session.delete(old)
        session.flush()  # an entity has one vector at any moment
        for (id_, text), vector in zip(texts.items(), vectors, strict=True):
            digest, data = key_of(text), packed(vector)
            row = EntityVector(entity_id=id_, embedder=embedder.name, digest=digest, vector=data)
            if session.get(Entity, id_):  # it may have been deleted meanwhile
                session.add(row)
    return []


def embed_entities_for(ctx: RunContext, book_id: int) -> None:
    embedder = embedder_for(embedder_in_use(ctx.workspace), ctx.provider_context)
    for warning in embed_entities(ctx.workspace, book_id, embedder):
        ctx.warn(warning)
