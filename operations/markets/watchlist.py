"""Changing what Dash watches, and what he raises an alert for."""

from contextlib import suppress
from dataclasses import asdict

from sqlmodel import Session, func, select

from inkreel.errors import Conflict, InvalidInput, NotFound, ProviderError
from inkreel.markets.alerts import AlertKind, AlertRule
from inkreel.markets.board import BoardAlert
from inkreel.markets.messages import MarketFormatter
from inkreel.markets.quotes import Quote, parse_symbol
from inkreel.markets.yahoo import SymbolMatch, Yahoo
from models.database import add_row
from models.tables.columns import now
from models.tables.markets import PriceAlert, WatchedSymbol
from models.workspace import Workspace
from operations.access.audit_log import describe_act
from operations.markets.outages import forget_outage
from operations.markets.store_quote import alerts_of, quote_of, store_quote

MAX_SYMBOLS = 30
"""Each is one request a round, and the source shuts out those who ask too much."""


def find_watched(session: Session, symbol: str) -> WatchedSymbol:
    """Return the symbol's row. CEZ finds CEZ.PR, unless the share is watched on two exchanges."""
    wanted, watchlist = parse_symbol(symbol), session.exec(select(WatchedSymbol)).all()
    found = [w for w in watchlist if w.symbol == wanted] or [
        w for w in watchlist if w.symbol.lstrip("^").split(".")[0].removesuffix("=X") == wanted
    ]
    if len(found) > 1:
        raise InvalidInput(f"Which one: {' or '.join(w.symbol for w in found)}?")
    if not found:
        raise NotFound(f"{wanted} is not on the watchlist.")
    return found[0]


def find_symbols(workspace: Workspace, words: str) -> list[SymbolMatch]:
    if not 0 < len(words := " ".join(words.split())) <= 100:
        raise InvalidInput("Give a name to look for, of up to 100 characters.")
    return Yahoo(workspace.settings.quotes_url).search(words)


def watch(workspace: Workspace, symbol: str) -> Quote:
    """Add a symbol with its history, once the source has shown that it knows it."""
    symbol = parse_symbol(symbol)
    with workspace.db.read() as session:
        _require_room(session, symbol)
    try:
        fetched = Yahoo(workspace.settings.quotes_url).fetch(symbol)
    except NotFound as error:
        raise NotFound(f"{error} {_advice(workspace, symbol)}") from None
    with workspace.db.write() as session:
        _require_room(session, symbol)
        watched = WatchedSymbol(**asdict(fetched.quote), checked_at=now(), tried_at=now())
        add_row(session, watched)
        store_quote(session, watched, fetched, now(), MarketFormatter(workspace.settings.zone))
    describe_act(symbol=watched.symbol)
    return fetched.quote


def unwatch(workspace: Workspace, symbol: str) -> str:
    """Drop a symbol with its history and alerts, and return it as it was spelt."""
    with workspace.db.write() as session:
        watched = find_watched(session, symbol)
        session.delete(watched)
        if not session.exec(select(WatchedSymbol.id)).first():
            forget_outage(session)
    describe_act(symbol=watched.symbol)
    return watched.symbol


def set_alert(workspace: Workspace, symbol: str, rule: AlertRule) -> tuple[BoardAlert, Quote]:
    """Add an alert. A level that the price is already past waits for the next crossing."""
    with workspace.db.write() as session:
        watched = find_watched(session, symbol)
        if any(AlertRule(a.kind, a.threshold) == rule for a in alerts_of(session, watched)):
            raise Conflict(f"{watched.symbol} has that alert already.")
        quote = quote_of(watched)
        spent = [] if rule.kind is AlertKind.MOVE else rule.judge(quote, [])[1]
        alert = PriceAlert(watched_id=watched.id, spent=spent, **asdict(rule))
        session.add(alert)
    describe_act(symbol=watched.symbol, **asdict(rule))
    return BoardAlert(alert.id, rule, not spent, None), quote


def remove_alert(workspace: Workspace, number: int) -> None:
    with workspace.db.write() as session:
        if not (alert := session.get(PriceAlert, number)):
            raise NotFound(f"There is no alert {number}.")
        symbol = session.get_one(WatchedSymbol, alert.watched_id).symbol
        session.delete(alert)
    describe_act(symbol=symbol, kind=alert.kind, threshold=alert.threshold)


def _require_room(session: Session, symbol: str) -> None:
    if session.exec(select(WatchedSymbol.id).filter_by(symbol=symbol)).first():
        raise Conflict(f"{symbol} is on the watchlist already.")
    if session.exec(select(func.count()).select_from(WatchedSymbol)).one() >= MAX_SYMBOLS:
        raise Conflict(f"The watchlist holds {MAX_SYMBOLS} symbols at most. Drop one first.")


def _advice(workspace: Workspace, symbol: str) -> str:
    with suppress(ProviderError):
        if found := find_symbols(workspace, symbol)[:4]:
            matches = ", ".join(f"{hit.symbol} ({hit.name}, {hit.exchange})" for hit in found)
            return f"Try {matches}."
    return "Outside the USA a symbol ends in its exchange: CEZ.PR in Prague, SAP.DE in Germany."
