"""Entities that are one person under two names."""

from sqlmodel import Session, or_, select

from models.tables import Entity


def person_id(entity: Entity) -> int:
    """Return the id of whoever is behind it: its own, unless it is a disguise."""
    return entity.same_as_id or entity.id


def ids_of_person(session: Session, entity_id: int) -> list[int]:
    """Return the ids of the person and of all their disguises."""
    person = person_id(session.get_one(Entity, entity_id))
    return list(
        session.exec(select(Entity.id).where(or_(Entity.id == person, Entity.same_as_id == person)))
    )
