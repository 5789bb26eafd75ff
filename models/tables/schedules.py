"""What runs on a schedule, and the news that it leaves for Teo."""

from datetime import datetime

from sqlmodel import Field

from models.tables.columns import NEVER_REUSE_IDS, MessageText, Row, json_column


class Round(Row, table=True):
    name: str = Field(unique=True)
    begun_at: datetime
    """The last time. Every tick up to then counts as done."""


class Notification(Row, table=True):
    __table_args__ = NEVER_REUSE_IDS

    agent: str
    key: str = Field(unique=True)
    """What makes it the same news, whatever the wording."""
    text: str = Field(sa_type=MessageText)
    page: str = ""
    address: dict[str, str] = json_column(dict)
    """With `page`, where in the app to look."""
    told_at: datetime | None = Field(default=None, index=True)
