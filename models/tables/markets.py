"""Dash's watchlist, quotes and alerts."""

from datetime import date, datetime

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from inkreel.markets.alerts import AlertKind
from models.tables.columns import NEVER_REUSE_IDS, Row, json_column, owned_by, word_column


class WatchedSymbol(Row, table=True):
    """A symbol, with the fields of its latest `Quote`."""

    __tablename__ = "watched"
    __table_args__ = NEVER_REUSE_IDS

    symbol: str = Field(unique=True)
    name: str
    exchange: str
    kind: str
    currency: str
    zone: str
    price: float
    previous_close: float | None
    quoted_at: datetime
    opens_at: datetime
    closes_at: datetime
    checked_at: datetime
    """When the source last gave a quote."""
    tried_at: datetime
    trouble: str = ""
    """Why the last try failed, if the source itself was up."""
    is_delisted: bool = False


class DailyClose(Row, table=True):
    __tablename__ = "daily_close"
    __table_args__ = (UniqueConstraint("watched_id", "day"),)

    watched_id: int = owned_by("watched")
    day: date
    """By the exchange's calendar."""
    price: float


class Tick(Row, table=True):
    """A quote that a round saw. Only recent ones are kept."""

    __table_args__ = (UniqueConstraint("watched_id", "quoted_at"),)

    watched_id: int = owned_by("watched")
    quoted_at: datetime
    price: float


class PriceAlert(Row, table=True):
    __tablename__ = "price_alert"
    __table_args__ = NEVER_REUSE_IDS

    watched_id: int = owned_by("watched")
    kind: AlertKind = word_column(AlertKind)
    threshold: float
    spent: list[str] = json_column(list)
    """What `AlertRule.judge` last returned; empty while it is armed."""
    fired_at: datetime | None = None


class MarketEvent(Row, table=True):
    """Saved with the change that caused it, and offered to every round until it is filed."""

    __tablename__ = "market_event"
    __table_args__ = NEVER_REUSE_IDS

    symbol: str = ""
    text: str
    is_filed: bool = Field(default=False, index=True)


class QuoteSource(Row, table=True):
    """How the source is doing. There is at most one row."""

    __tablename__ = "quote_source"

    failures: int = 0
    failing_since: datetime | None = None
    trouble: str = ""
    retry_at: datetime | None = None
    is_reported: bool = False
    """Whether this outage has become news, so that its end is news too."""
    reported_at: datetime | None = None
