"""A workspace's part in syncing."""

import uuid
from datetime import datetime
from enum import StrEnum

from sqlmodel import Field

from models.tables.columns import Row, json_column, word_column


class SyncSide(StrEnum):
    AUTHOR = "author"
    SERVER = "server"


class SyncState(Row, table=True):
    """There is one row at most, from the first sync that sends or receives."""

    __tablename__ = "sync_state"

    side: SyncSide = word_column(SyncSide)
    identifier: str = Field(default_factory=lambda: uuid.uuid4().hex)
    """The `origin` that a server's questions and counts have in the author's workspace."""
    digests: list[str] = json_column(list)
    """Of the author's latest files: those written here, or the one received."""
    written_at: datetime | None = None
    """When the newest of them was written."""
    books: dict[str, str] = json_column(dict)
    """By slug, a key of each received book as it was left, which shows a change made since."""
    releases: dict[str, list[str]] = json_column(dict)
    """By chapter id, the times at which the received file has it come out."""
    entries: list[int] = json_column(list)
    pictures: list[int] = json_column(list)
    """With `entries`, the ids of received rows. Only what came by sync is taken away by it."""
