"""Finding a book's characters, places and things."""

from collections.abc import Iterable

from sqlmodel import Session, col, select

from inkreel.errors import NotFound
from inkreel.prose.names import Names
from models.books import free_slug
from models.tables import Book, Entity, EntityKind, Series, Universe


def universe_of(session: Session, book: Book) -> int:
    """Return the id of the book's universe, made on first use."""
    series = session.get_one(Series, book.series_id)
    if series.universe_id is None:
        universe = Universe(slug=free_slug(session, series.slug, Universe), title=series.title)
        session.add(universe)
        session.flush()
        series.universe_id = universe.id
    return series.universe_id


def entities_of(session: Session, book: Book) -> list[Entity]:
    """Return all that are in the book's universe, the oldest first."""
    query = select(Entity).join(Series, col(Series.universe_id) == Entity.universe_id)
    return list(session.exec(query.where(Series.id == book.series_id).order_by(col(Entity.id))))


def names_of(entities: Iterable[Entity], language: str) -> Names[int]:
    """Return a finder of their ids."""
    names: Names[int] = Names(language)
    for entity in entities:
        is_person = entity.kind is EntityKind.CHARACTER
        names.add(entity.id, [entity.name, *entity.aliases], is_person=is_person)
    return names


def called(entities: Iterable[Entity], name: str, language: str) -> Entity | None:
    """Return the entity that the whole of `name` means, if any."""
    by_id, name = {entity.id: entity for entity in entities}, " ".join(name.split())
    for entity in by_id.values():
        if name.casefold() in map(str.casefold, [entity.name, *entity.aliases]):
            return entity
    for entity_id, span in names_of(by_id.values(), language).mentions(name):
        if (name[: span.start] + name[span.end :]).strip(" .").lower() in ("", "the", "a", "an"):
            return by_id[entity_id]
    return None


def find_entity(session: Session, book: Book, name: str) -> Entity:
    if entity := called(entities_of(session, book), name, book.language):
        return entity
    raise NotFound(f"“{book.title}” has no character, place or thing called {name!r}.")


def add_entity(session: Session, book: Book, name: str, kind: EntityKind) -> Entity:
    entity = Entity(
        universe_id=universe_of(session, book),
        kind=kind,
        name=" ".join(name.split()),
        origin_book_id=book.id,
    )
    session.add(entity)
    session.flush()
    return entity


def bring_entities(session: Session, book: Book, entities: Iterable[Entity]) -> None:
    """Copy into the book's universe those that it lacks, as when the book has changed series."""
    present = entities_of(session, book)
    for entity in entities:
        if not called(present, entity.name, book.language):
            own = {"id", "universe_id", "origin_book_id"}
            copy = Entity(universe_id=universe_of(session, book), **entity.model_dump(exclude=own))
            copy.origin_book_id = book.id
            session.add(copy)


def drop_unused_universes(session: Session) -> None:
    session.flush()
    used = select(Series.universe_id).where(col(Series.universe_id).is_not(None))
    for universe in session.exec(select(Universe).where(col(Universe.id).not_in(used))):
        session.delete(universe)
