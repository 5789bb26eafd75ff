"""Asking the source for the quotes that are due, and for no more."""

from datetime import datetime

from sqlmodel import col, select

from inkreel.errors import NotFound, ProviderError
from inkreel.markets.messages import MarketFormatter
from inkreel.markets.quotes import WHILE_CLOSED
from inkreel.markets.yahoo import RateLimited, Yahoo
from models.tables.columns import now
from models.tables.markets import MarketEvent, WatchedSymbol
from models.workspace import Workspace
from operations.access.audit_log import record_failure
from operations.markets.outages import note_answer, note_failure, outage_of
from operations.markets.store_quote import quote_of, store_quote

DELISTED = "It may have been delisted or renamed."

_FAILURES_IN_A_ROW = 2


def refresh_quotes(workspace: Workspace, *, everything: bool = False) -> None:
    """Fetch due quotes, unless the source asked for a pause. Failures are stored, not raised."""
    at = now()
    with workspace.db.read() as session:
        watchlist = list(session.exec(select(WatchedSymbol).order_by(col(WatchedSymbol.tried_at))))
        outage = outage_of(session)
    if outage and outage.retry_at and at < outage.retry_at:
        record_failure(outage.reason)
        return
    due = [watched for watched in watchlist if everything or outage or _is_due(watched, at)]
    outcomes: dict[int, ProviderError | None] = {}
    in_a_row = 0
    for watched in due:
        outcomes[watched.id] = error = _refresh(workspace, watched)
        in_a_row = in_a_row + 1 if error else 0
        if in_a_row == _FAILURES_IN_A_ROW or isinstance(error, RateLimited):
            break
    untried = [w for w in watchlist if w.id not in outcomes and not w.trouble]
    if outcomes and all(outcomes.values()) and untried and not _rate_limit_in(outcomes):
        # The symbol that last worked tells a dead source from a few broken symbols.
        control = max(untried, key=lambda watched: watched.checked_at)
        outcomes[control.id] = _refresh(workspace, control)
    if outcomes:
        _record_outcomes(workspace, outcomes)
    if failed := [watched for watched in watchlist if outcomes.get(watched.id)]:
        symbols = ", ".join(watched.symbol for watched in failed)
        record_failure(f"No quote for {symbols}. {outcomes[failed[0].id]}")


def _is_due(watched: WatchedSymbol, at: datetime) -> bool:
    if watched.tried_at > at:  # the clock has been put back
        return True
    if watched.is_delisted:
        return at - watched.tried_at >= WHILE_CLOSED
    return quote_of(watched).is_due(watched.checked_at, at)


def _refresh(workspace: Workspace, seen: WatchedSymbol) -> ProviderError | None:
    try:
        fetched = Yahoo(workspace.settings.quotes_url).fetch(seen.symbol, now() - seen.quoted_at)
    except ProviderError as error:
        return error
    except NotFound as error:
        with workspace.db.write() as session:
            if watched := session.get(WatchedSymbol, seen.id):
                if not watched.is_delisted:
                    text = f"{error} {DELISTED}"
                    session.add(MarketEvent(symbol=watched.symbol, text=text, created_at=now()))
                watched.tried_at, watched.trouble, watched.is_delisted = now(), str(error), True
        return None
    with workspace.db.write() as session:
        if watched := session.get(WatchedSymbol, seen.id):
            store_quote(session, watched, fetched, now(), MarketFormatter(workspace.settings.zone))
    return None


def _rate_limit_in(outcomes: dict[int, ProviderError | None]) -> RateLimited | None:
    return next((error for error in outcomes.values() if isinstance(error, RateLimited)), None)


def _record_outcomes(workspace: Workspace, outcomes: dict[int, ProviderError | None]) -> None:
    failures = {key: error for key, error in outcomes.items() if error}
    is_dead = len(failures) == len(outcomes)
    outage_error = _rate_limit_in(outcomes) or (next(iter(failures.values())) if is_dead else None)
    with workspace.db.write() as session:
        if outage_error:
            note_failure(session, outage_error, now(), MarketFormatter(workspace.settings.zone))
        else:
            note_answer(session, now())
        for key, error in failures.items():
            if watched := session.get(WatchedSymbol, key):
                watched.tried_at = now()
                watched.trouble = watched.trouble if outage_error else str(error)
