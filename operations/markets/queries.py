"""What is stored of the markets. Nothing here calls the source."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sqlmodel import Session, col, select

from inkreel.errors import InvalidInput
from inkreel.markets.alerts import AlertRule
from inkreel.markets.board import Board, BoardAlert, BoardEvent, BoardRow
from inkreel.markets.quotes import Quote, QuoteStatus
from models.tables import Notification
from models.tables.columns import now
from models.tables.markets import DailyClose, MarketEvent, Tick, WatchedSymbol
from models.workspace import Workspace
from operations.markets.outages import outage_of
from operations.markets.store_quote import alerts_of, quote_of
from operations.markets.watchlist import find_watched


@dataclass(frozen=True)
class PriceHistory:
    quote: Quote
    closes: dict[date, float]
    ticks: dict[datetime, float]


def read_board(workspace: Workspace) -> Board:
    at = now().astimezone(workspace.settings.zone)
    with workspace.db.read() as session:
        outage = outage_of(session)
        watchlist = session.exec(select(WatchedSymbol).order_by(col(WatchedSymbol.id))).all()
        lines = [_board_row(session, watched, at, bool(outage)) for watched in watchlist]
        return Board(at, lines, outage, [_board_event(event) for event in _unfiled(session)])


def price_history(workspace: Workspace, symbol: str, days: int) -> PriceHistory:
    """Return the prices of the days before the latest quote, so that no weekend is empty."""
    if not 1 <= days <= 36_500:
        raise InvalidInput(f"History goes back 1 to 36,500 days, not {days}.")
    with workspace.db.read() as session:
        watched, span = find_watched(session, symbol), timedelta(days)
        quote = quote_of(watched)
        closes = select(col(DailyClose.day), DailyClose.price).filter_by(watched_id=watched.id)
        ticks = select(Tick.quoted_at, Tick.price).filter_by(watched_id=watched.id)
        return PriceHistory(
            quote,
            dict(sorted(session.exec(closes.where(DailyClose.day >= quote.day - span)))),
            dict(sorted(session.exec(ticks.where(Tick.quoted_at >= quote.quoted_at - span)))),
        )


def latest_events(workspace: Workspace, limit: int = 20) -> list[BoardEvent]:
    latest = select(MarketEvent).order_by(col(MarketEvent.id).desc()).limit(limit)
    with workspace.db.read() as session:
        return [_board_event(event) for event in session.exec(latest)]


def mark_events_filed(workspace: Workspace, agent: str) -> None:
    """Mark the events whose notifications exist. Doing so afterwards means a crash loses none."""
    with workspace.db.write() as session:
        for event in _unfiled(session):
            filed = select(Notification.id).filter_by(key=f"{agent}:{_board_event(event).key}")
            event.is_filed = session.exec(filed).first() is not None


def _unfiled(session: Session) -> list[MarketEvent]:
    waiting = select(MarketEvent).filter_by(is_filed=False)
    return list(session.exec(waiting.order_by(col(MarketEvent.id))))


def _board_event(event: MarketEvent) -> BoardEvent:
    return BoardEvent(f"event:{event.id}", event.symbol, event.text, event.created_at)


def _board_row(
    session: Session, watched: WatchedSymbol, at: datetime, is_source_dead: bool
) -> BoardRow:
    quote = quote_of(watched)
    status = quote.standing(watched.checked_at, at)
    if watched.is_delisted:
        status = QuoteStatus.DELISTED
    elif watched.trouble or (is_source_dead and status is not QuoteStatus.CLOSED):
        status = QuoteStatus.UNANSWERED
    alerts = [
        BoardAlert(
            alert.id, AlertRule(alert.kind, alert.threshold), not alert.spent, alert.fired_at
        )
        for alert in alerts_of(session, watched)
    ]
    return BoardRow(quote, status, watched.checked_at, watched.trouble, alerts)
