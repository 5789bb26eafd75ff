"""What all tables share."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Dialect, Enum, String, TypeDecorator
from sqlmodel import Field, SQLModel

from inkreel.remedies import decode_message, encode_message

# SQLite can alter a table only by copying it, and Alembic can copy only named constraints.
SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}

NEVER_REUSE_IDS = {"sqlite_autoincrement": True}
"""For tables whose ids appear in file names, addresses or Prefect's records."""


def now() -> datetime:
    return datetime.now(UTC)


class Row(SQLModel):
    id: int = Field(default=None, primary_key=True)
    created_at: datetime = Field(default_factory=now)


def owned_by(table: str, **options: Any) -> Any:
    """A reference to the row whose deletion takes this one with it."""
    return Field(foreign_key=f"{table}.id", ondelete="CASCADE", index=True, **options)


def refers_to(table: str) -> Any:
    """A reference that is emptied when its row is deleted."""
    return Field(default=None, foreign_key=f"{table}.id", ondelete="SET NULL", index=True)


def json_column(empty: type) -> Any:
    """A list or dictionary. Assign a new one: a change in place is not saved."""
    return Field(default_factory=empty, sa_type=JSON)


class MessageText(TypeDecorator[str]):
    """A text column whose messages keep their remedies."""

    impl = String
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and encode_message(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value and decode_message(value)


class MessageList(TypeDecorator[list[str]]):
    """A JSON list whose messages keep their remedies. Assign a new list to change it."""

    impl = JSON
    cache_ok = True

    def process_bind_param(self, value: list[str] | None, dialect: Dialect) -> list[str] | None:
        return value and [encode_message(message) for message in value]

    def process_result_value(self, value: list[str] | None, dialect: Dialect) -> list[str] | None:
        return value and [decode_message(stored) for stored in value]


def word_column(words: type[StrEnum], **options: Any) -> Any:
    """An enumeration, stored as its values and open to new ones without a migration."""
    column = Enum(words, native_enum=False, length=32, values_callable=lambda e: list(map(str, e)))
    return Field(sa_type=column, **options)
