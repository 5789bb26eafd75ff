"""Outages of the source of quotes. Each is reported once, and so is its end."""

from datetime import datetime, timedelta

from sqlmodel import Session, select

from inkreel.errors import ProviderError
from inkreel.markets.board import Outage
from inkreel.markets.messages import MarketFormatter
from inkreel.markets.yahoo import RateLimited
from models.tables.markets import MarketEvent, QuoteSource

RECOVERED = "Quotes are coming in again."

# A machine that has just woken has no network yet, which is not worth a report.
_REPORT_AFTER = timedelta(minutes=5)
_MIN_TIME_BETWEEN_REPORTS = timedelta(hours=12)
_PAUSES = [timedelta(minutes=minutes) for minutes in (15, 30, 60, 120)]


def outage_of(session: Session) -> Outage | None:
    source = session.exec(select(QuoteSource)).first()
    if not (source and source.failing_since):
        return None
    return Outage(source.failing_since, source.trouble, source.retry_at)


def note_failure(
    session: Session, error: ProviderError, at: datetime, formatter: MarketFormatter
) -> None:
    source = session.exec(select(QuoteSource)).first() or QuoteSource()
    session.add(source)
    pause = _PAUSES[min(source.failures, len(_PAUSES) - 1)]
    source.retry_at = at + pause if isinstance(error, RateLimited) else None
    source.failures, source.trouble = source.failures + 1, str(error)
    source.failing_since = source.failing_since or at
    is_flapping = source.reported_at and at - source.reported_at < _MIN_TIME_BETWEEN_REPORTS
    if at - source.failing_since >= _REPORT_AFTER and not (source.is_reported or is_flapping):
        source.is_reported, source.reported_at = True, at
        text = formatter.outage(Outage(source.failing_since, source.trouble, None))
        session.add(MarketEvent(text=text, created_at=at))


def note_answer(session: Session, at: datetime) -> None:
    if (source := session.exec(select(QuoteSource)).first()) and source.is_reported:
        session.add(MarketEvent(text=RECOVERED, created_at=at))
    forget_outage(session)


def forget_outage(session: Session) -> None:
    if source := session.exec(select(QuoteSource)).first():
        source.failures, source.trouble, source.is_reported = 0, "", False
        source.failing_since = source.retry_at = None
