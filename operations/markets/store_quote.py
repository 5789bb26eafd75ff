"""Storing a quote, with all that follows from it, in the caller's one transaction."""

from dataclasses import asdict, fields
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, col, delete, select

from inkreel.markets.alerts import AlertKind, AlertRule
from inkreel.markets.messages import MarketFormatter
from inkreel.markets.quotes import FetchedQuote, Quote
from models.tables.markets import DailyClose, MarketEvent, PriceAlert, Tick, WatchedSymbol

_TICKS_KEPT = timedelta(days=14)


def quote_of(watched: WatchedSymbol) -> Quote:
    return Quote(**{field.name: getattr(watched, field.name) for field in fields(Quote)})


def alerts_of(session: Session, watched: WatchedSymbol) -> list[PriceAlert]:
    own = select(PriceAlert).filter_by(watched_id=watched.id)
    return list(session.exec(own.order_by(col(PriceAlert.id))))


def store_quote(
    session: Session,
    watched: WatchedSymbol,
    fetched: FetchedQuote,
    at: datetime,
    formatter: MarketFormatter,
) -> None:
    watched.checked_at = watched.tried_at = at
    watched.trouble, watched.is_delisted = "", False
    known, quote = quote_of(watched), fetched.quote
    if quote.quoted_at < known.quoted_at:  # a slower caller's answer, or a cache's
        return
    for day, ratio in fetched.splits.items():
        if known.day < day <= quote.day:
            _adjust_for_split(session, watched, ratio, at)
    watched.sqlmodel_update(asdict(quote))
    _store_history(session, watched, fetched)
    for alert in [] if quote.is_frozen(at) else alerts_of(session, watched):
        rule = AlertRule(alert.kind, alert.threshold)
        fires, alert.spent = rule.judge(quote, alert.spent)
        if fires:
            alert.fired_at = at
            text = _alert_text(rule, quote, formatter)
            session.add(MarketEvent(symbol=quote.symbol, text=text, created_at=at))


def _store_history(session: Session, watched: WatchedSymbol, fetched: FetchedQuote) -> None:
    own = select(DailyClose).filter_by(watched_id=watched.id)
    stored = {c.day: c for c in session.exec(own.where(DailyClose.day >= min(fetched.closes)))}
    for day, price in fetched.closes.items():
        if day in stored:
            stored[day].price = price
        else:
            session.add(DailyClose(watched_id=watched.id, day=day, price=price))
    place: dict[str, Any] = {"watched_id": watched.id, "quoted_at": watched.quoted_at}
    tick = session.exec(select(Tick).filter_by(**place)).first() or Tick(**place)
    tick.price = watched.price
    session.add(tick)
    old = col(Tick.quoted_at) < watched.quoted_at - _TICKS_KEPT
    session.exec(delete(Tick).where(col(Tick.watched_id) == watched.id, old))


def _adjust_for_split(session: Session, watched: WatchedSymbol, ratio: float, at: datetime) -> None:
    """Adjust history and alerts, or the chart would show a crash and lower levels would fire."""
    for close in session.exec(select(DailyClose).filter_by(watched_id=watched.id)):
        close.price /= ratio
    for tick in session.exec(select(Tick).filter_by(watched_id=watched.id)):
        tick.price /= ratio
    for alert in alerts_of(session, watched):
        if alert.kind is not AlertKind.MOVE:
            alert.threshold /= ratio
    terms = f"{ratio:g} for 1" if ratio >= 1 else f"1 for {1 / ratio:g}"
    text = f"{watched.symbol} has split {terms}. Its history and alert levels are adjusted."
    session.add(MarketEvent(symbol=watched.symbol, text=text, created_at=at))


def _alert_text(rule: AlertRule, quote: Quote, formatter: MarketFormatter) -> str:
    what = f"has gone {formatter.rule(rule, quote)}"
    if rule.kind is AlertKind.MOVE:
        what = f"has moved {formatter.change(quote)} since the previous close"
    price = f"{formatter.price(quote)} at {formatter.moment(quote.quoted_at)}"
    return f"{quote.symbol} ({quote.name}) {what}: {price}."
