"""What is published, what visitors do with it, and who has signed in."""

import uuid
from datetime import date, datetime

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from models.tables.columns import Row, now, owned_by


class Publication(Row, table=True):
    """Which version of a chapter visitors read. A later lock does not change it."""

    chapter_id: int = owned_by("chapter", unique=True)
    version: int | None = None
    """The number of the published version; None if there is none, or it was withdrawn."""
    since: datetime | None = None
    next_version: int | None = None
    due_at: datetime | None = None
    """With `next_version`, a schedule. The clock alone carries it out, so it needs no stack."""
    video_url: str = ""

    @property
    def is_due(self) -> bool:
        return self.due_at is not None and self.due_at <= now()

    @property
    def shown_version(self) -> int | None:
        return self.next_version if self.is_due else self.version

    def apply_due_schedule(self) -> None:
        if self.is_due:
            self.version, self.since = self.next_version, self.due_at
            self.next_version = self.due_at = None


class ReadCount(Row, table=True):
    """How often a chapter was opened on one day. Nothing says by whom."""

    __tablename__ = "read_count"
    __table_args__ = (UniqueConstraint("chapter_id", "day", "origin"),)

    chapter_id: int = owned_by("chapter")
    day: date
    """In UTC."""
    origin: str = ""
    """The workspace that counted; empty for this one."""
    reads: int = 0


class VisitorQuestion(Row, table=True):
    __tablename__ = "visitor_question"

    identifier: str = Field(default_factory=lambda: uuid.uuid4().hex, unique=True)
    """The same in every workspace that it is copied to."""
    origin: str = ""
    series_id: int = owned_by("series")
    reached: str = ""
    """How far its reader had come, in words."""
    text: str
    is_answered: bool


class LimitedAttempt(Row, table=True):
    """One try at something that is limited. It is deleted once it no longer counts."""

    __tablename__ = "attempt"

    what: str = Field(index=True)
    caller: str
    """A keyed digest of an address, never the address."""


class SignIn(Row, table=True):
    __tablename__ = "sign_in"

    digest: str = Field(unique=True)
    """Of the browser's token and the password's hash, so a new password signs everyone out."""
