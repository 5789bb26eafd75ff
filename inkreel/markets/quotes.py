"""A quote, its market's hours, and how far it can be trusted at a given time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from inkreel.errors import InvalidInput
from inkreel.text.words import strip_accents

_FROZEN_AFTER = timedelta(days=7)
"""Longer than Christmas shuts the Prague exchange."""
_UNCHECKED_FOR = timedelta(minutes=30)
_UNTRADED_FOR = timedelta(hours=1)
_FEED_DELAY = timedelta(minutes=30)
# Both are a little under a whole number of rounds, as rounds do not start on the second.
_WHILE_OPEN = timedelta(minutes=5)
WHILE_CLOSED = timedelta(minutes=55)


class QuoteStatus(StrEnum):
    LIVE = "live"
    CLOSED = "closed"
    STALE = "stale"
    UNANSWERED = "unanswered"
    DELISTED = "delisted"

    @property
    def is_current(self) -> bool:
        return self in (QuoteStatus.LIVE, QuoteStatus.CLOSED)


@dataclass(frozen=True)
class Quote:
    symbol: str
    name: str
    exchange: str
    kind: str
    """Such as EQUITY, INDEX, CURRENCY, CRYPTOCURRENCY or MUTUALFUND."""
    currency: str
    zone: str
    price: float
    previous_close: float | None
    quoted_at: datetime
    opens_at: datetime
    closes_at: datetime
    """The session that the source calls current: the last, this or the next."""

    @property
    def day(self) -> date:
        return self.quoted_at.astimezone(ZoneInfo(self.zone)).date()

    @property
    def change(self) -> float | None:
        """Per cent since the previous close."""
        if not self.previous_close:
            return None
        return round(100 * (self.price - self.previous_close) / abs(self.previous_close), 6)

    def is_frozen(self, at: datetime) -> bool:
        return at - self.quoted_at > _FROZEN_AFTER

    def standing(self, checked_at: datetime, at: datetime) -> QuoteStatus:
        if self.is_frozen(at) or self._open_for(checked_at, at) > _UNCHECKED_FOR:
            return QuoteStatus.STALE
        # A fund is priced once a day, whatever its exchange's hours.
        if self.kind == "MUTUALFUND" or not self._open_for(at - timedelta(seconds=1), at):
            return QuoteStatus.CLOSED
        if not self.opens_at <= checked_at <= self.closes_at:  # a holiday, or not yet open then
            return QuoteStatus.CLOSED
        is_untraded = self._open_for(self.quoted_at, checked_at) > _UNTRADED_FOR
        return QuoteStatus.STALE if is_untraded else QuoteStatus.LIVE

    def is_due(self, checked_at: datetime, at: datetime) -> bool:
        """Say whether asking again can bring anything new."""
        may_have_traded = self._open_for(checked_at - _FEED_DELAY, at) and self.kind != "MUTUALFUND"
        return at - checked_at >= (_WHILE_OPEN if may_have_traded else WHILE_CLOSED)

    def _open_for(self, start: datetime, end: datetime) -> timedelta:
        parts = (
            min(end, closed) - max(start, opened) for opened, closed in self._sessions(start, end)
        )
        return sum((part for part in parts if part > timedelta()), timedelta())

    def _sessions(self, start: datetime, end: datetime) -> Iterator[tuple[datetime, datetime]]:
        """Only one session is known, so other weekdays are taken to keep its hours."""
        zone = ZoneInfo(self.zone)
        for days in range((start - self.closes_at).days, (end - self.opens_at).days + 2):
            opened, closed = (
                edge.astimezone(zone) + timedelta(days) for edge in (self.opens_at, self.closes_at)
            )
            is_weekday = (opened + (closed - opened) / 2).weekday() < 5
            if is_weekday or self.kind == "CRYPTOCURRENCY" or opened < self.quoted_at < closed:
                yield opened, closed


@dataclass(frozen=True)
class FetchedQuote:
    quote: Quote
    closes: dict[date, float]
    """Adjusted for splits."""
    splits: dict[date, float] = field(default_factory=dict)
    """How many shares one became."""


def parse_symbol(text: str) -> str:
    """Return a symbol as the source spells it: ČEZ.pr is CEZ.PR, and EUR/CZK is EURCZK=X."""
    symbol = strip_accents(text.strip().upper(), all_scripts=True)
    symbol = re.sub(r"^([A-Z]{3})/([A-Z]{3})$", r"\1\2=X", symbol)
    if not re.fullmatch(r"\^?[A-Z0-9][A-Z0-9.&=-]{0,23}", symbol):
        raise InvalidInput(f"{text!r} is not a symbol, such as AAPL, CEZ.PR, EUR/CZK or BTC-USD.")
    return symbol
