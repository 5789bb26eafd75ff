"""Who and what a story has. Several series can share one universe."""

from enum import StrEnum

from sqlmodel import Field

from models.tables.columns import (
    NEVER_REUSE_IDS,
    Row,
    json_column,
    owned_by,
    refers_to,
    word_column,
)


class EntityKind(StrEnum):
    CHARACTER = "character"
    PLACE = "place"
    ITEM = "item"
    FACTION = "faction"


class Universe(Row, table=True):
    slug: str = Field(unique=True)
    title: str


class Entity(Row, table=True):
    __table_args__ = NEVER_REUSE_IDS

    universe_id: int = owned_by("universe")
    kind: EntityKind = word_column(EntityKind)
    name: str
    aliases: list[str] = json_column(list)
    description: str = ""
    """In the book's language."""
    look: str = ""
    """In English. It goes, unchanged, into the prompt of every picture that names the entity."""
    voice: str = ""
    """A character's way of speaking."""
    origin_book_id: int | None = refers_to("book")
    described_in_id: int | None = refers_to("chapter")
    """The chapter that the description was read from. No earlier one's prompt may have it."""
    revision: int = 1
    """Goes up with each edit, so that a save from a stale page is refused."""
