"""The watchlist as it stands at one moment."""

from dataclasses import dataclass, field
from datetime import datetime

from inkreel.markets.alerts import AlertRule
from inkreel.markets.quotes import Quote, QuoteStatus


@dataclass(frozen=True)
class BoardAlert:
    id: int
    rule: AlertRule
    is_armed: bool
    fired_at: datetime | None


@dataclass(frozen=True)
class BoardRow:
    quote: Quote
    standing: QuoteStatus
    checked_at: datetime
    trouble: str
    alerts: list[BoardAlert]


@dataclass(frozen=True)
class Outage:
    since: datetime
    reason: str
    retry_at: datetime | None
    """No request is made before then."""


@dataclass(frozen=True)
class BoardEvent:
    key: str
    symbol: str
    """Empty if it is about the source."""
    text: str
    at: datetime


@dataclass(frozen=True)
class Board:
    at: datetime
    """In the owner's time zone."""
    lines: list[BoardRow]
    outage: Outage | None = None
    unfiled: list[BoardEvent] = field(default_factory=list)
    """Events that are not yet among Teo's notifications."""
