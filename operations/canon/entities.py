"""Relations between entities, and series that share a universe."""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from inkreel.errors import InvalidInput, NotFound
from models.queries.books import find_book
from models.queries.entities import drop_unused_universes, entities_of, find_entity, universe_of
from models.queries.plans import books_of, find_series
from models.tables import Entity, Relation, Series
from models.workspace import Workspace
from operations.canon.document_files import refresh_mirrors


@dataclass(frozen=True)
class ListedRelation:
    id: int
    entity: str
    relation: str
    other: str


def list_relations(workspace: Workspace, slug: str) -> list[ListedRelation]:
    with workspace.db.read() as session:
        names = {
            entity.id: entity.name for entity in entities_of(session, find_book(session, slug))
        }
        rows = session.exec(select(Relation).order_by(col(Relation.id)))
        return [
            ListedRelation(row.id, names[row.entity_id], row.relation, names[row.other_id])
            for row in rows
            if row.entity_id in names and row.other_id in names
        ]


def relate(workspace: Workspace, slug: str, name: str, relation: str, other: str) -> None:
    with workspace.db.write() as session:
        book = find_book(session, slug)
        first, second = (find_entity(session, book, one) for one in (name, other))
        if first.id == second.id or not relation.strip():
            raise InvalidInput(
                "A relation needs two different names, and words such as “sister of”."
            )
        add_relation(session, first, relation, second)


def add_relation(
    session: Session, entity: Entity, relation: str, other: Entity, chapter_id: int | None = None
) -> None:
    relation, ends = " ".join(relation.split()), {"entity_id": entity.id, "other_id": other.id}
    known = session.exec(select(Relation.relation).filter_by(**ends))
    if relation.casefold() not in map(str.casefold, known):
        session.add(
            Relation(
                entity_id=entity.id, other_id=other.id, relation=relation, chapter_id=chapter_id
            )
        )


def unrelate(workspace: Workspace, relation_id: int) -> None:
    with workspace.db.write() as session:
        if not (relation := session.get(Relation, relation_id)):
            raise NotFound(f"There is no relation {relation_id}.")
        session.delete(relation)


def share_universe(workspace: Workspace, slug: str, other: str) -> None:
    """Move a series, and any that share its universe, into another's. Doubles become findings."""
    with workspace.db.write() as session:
        series, host = find_series(session, slug), find_series(session, other)
        if not (books := books_of(session, host.id)):
            raise InvalidInput(f"“{host.title}” has no books, and so no universe to share.")
        left, joined = series.universe_id, universe_of(session, books[0])
        sharing = (
            session.exec(select(Series).filter_by(universe_id=left)).all() if left else [series]
        )
        for entity in session.exec(select(Entity).filter_by(universe_id=left)).all():
            entity.universe_id, entity.is_audited = joined, False
        for one in sharing:
            one.universe_id = joined
        drop_unused_universes(session)
    for one in (*sharing, host):
        refresh_mirrors(workspace, one.id)
