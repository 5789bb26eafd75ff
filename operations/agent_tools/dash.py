"""Dash's tools: the watchlist, alerts and the studio's statistics."""

from collections.abc import Iterator
from contextlib import contextmanager

from agents.base import Action, Tool
from agents.dash import Dash
from inkreel.errors import Conflict, ProviderError
from inkreel.markets.alerts import parse_rule
from inkreel.markets.board import Board
from inkreel.markets.messages import MarketFormatter
from operations.access.audit_log import record_failure
from operations.agent_tools.base import AgentTools, parse_number
from operations.markets import watchlist
from operations.markets.queries import latest_events, mark_events_filed, price_history, read_board
from operations.markets.refresh import refresh_quotes
from operations.providers.metering import dollars
from operations.workflows.statistics import daily_statistics

_SYMBOL = {"symbol": "as Yahoo Finance spells it, such as AAPL, CEZ.PR, EURCZK=X or BTC-USD"}
_DAYS = {"days": "how many days back; empty for 30"}
_LANGUAGE = {"language": "cs for Czech; empty for English"}
_RULE = {"kind": "above, below or move", "threshold": "a price; for a move, per cent in a day"}


class DashTools(AgentTools):
    def observations(self) -> Board:
        mark_events_filed(self.workspace, Dash.name)
        refresh_quotes(self.workspace)
        return read_board(self.workspace)

    def tools(self) -> list[Tool]:
        return [
            Tool("watchlist", "gives the quotes and their alerts", self._watchlist, _LANGUAGE),
            Tool("history", "gives a watched symbol's course", self._history, _SYMBOL | _DAYS),
            Tool("events", "gives the latest alerts that fired, and outages", self._events),
            Tool("find", "finds a symbol by name", self._find, {"name": "a company or fund"}),
            Tool("watch", "adds a symbol to the watchlist", self._watch, _SYMBOL),
            Tool("unwatch", "proposes dropping a symbol", self._unwatch, _SYMBOL | _LANGUAGE),
            Tool("alert", "sets an alert on a watched symbol", self._alert, _SYMBOL | _RULE),
            Tool("unalert", "removes an alert", self._unalert, {"number": "the alert's number"}),
            Tool("studio", "gives words, episodes and spending", self._studio, _DAYS | _LANGUAGE),
        ]

    def carry_out(self, action: Action) -> str:
        if action.name != "unwatch":
            return super().carry_out(action)
        symbol = action.arguments["symbol"]
        with self.workspace.db.read() as session:
            # Once it is gone, SAP would find SAP.DE.
            if watchlist.find_watched(session, symbol).symbol != symbol:
                raise Conflict(f"{symbol} is off the watchlist already.")
        return f"{watchlist.unwatch(self.workspace, symbol)} is off the watchlist."

    def _formatter(self, language: str = "") -> MarketFormatter:
        return MarketFormatter(self.workspace.settings.zone, czech=language.lower().startswith("c"))

    def _watchlist(self, language: str) -> str:
        refresh_quotes(self.workspace)
        return self._formatter(language).board(read_board(self.workspace))

    def _history(self, symbol: str, days: str) -> str:
        history = price_history(self.workspace, symbol, _days(days))
        closes, quote, amount = history.closes, history.quote, self._formatter().amount
        marks = {
            "first": min(closes),
            "lowest": min(closes, key=closes.__getitem__),
            "highest": max(closes, key=closes.__getitem__),
            "last": max(closes),
        }
        parts = (f"{name} {amount(closes[day], quote)} on {day}" for name, day in marks.items())
        first, last = closes[min(closes)], closes[max(closes)]
        change = f" That is {(last - first) / abs(first):+.2%}." if first else ""
        return f"{quote.symbol}'s daily closes: {'; '.join(parts)}.{change}"

    def _events(self) -> str:
        moment, events = self._formatter().moment, latest_events(self.workspace)
        return "\n".join(f"{moment(e.at)}: {e.text}" for e in events) or "Nothing has happened."

    def _find(self, name: str) -> str:
        with _errors_as_refusals():
            found = watchlist.find_symbols(self.workspace, name)
        return "\n".join(f"{h.symbol}: {h.name}, {h.exchange}" for h in found) or "Nothing found."

    def _watch(self, symbol: str) -> str:
        with _errors_as_refusals():
            quote = watchlist.watch(self.workspace, symbol)
        return f"Watching {quote.symbol} ({quote.name}), now {self._formatter().price(quote)}."

    def _unwatch(self, symbol: str, language: str) -> Action:
        with self.workspace.db.read() as session:
            symbol = watchlist.find_watched(session, symbol).symbol
        label = f"Drop {symbol}, with its history and alerts"
        if self._formatter(language).czech:
            label = f"Odebrat {symbol} i s historií a hlídkami"
        return Action("unwatch", label, {"symbol": symbol})

    def _alert(self, symbol: str, kind: str, threshold: str) -> str:
        alert, quote = watchlist.set_alert(self.workspace, symbol, parse_rule(kind, threshold))
        rule = self._formatter().alert(alert, quote)
        return f"Alert {alert.id} is set on {quote.symbol}: {rule}."

    def _unalert(self, number: str) -> str:
        watchlist.remove_alert(self.workspace, parse_number(number, "an alert's number"))
        return f"Alert {number} is removed."

    def _studio(self, days: str, language: str) -> str:
        span = daily_statistics(self.workspace, _days(days))
        arthurs, own = sum(d.arthurs_words for d in span), sum(d.own_words for d in span)
        episodes, cost = sum(d.episodes for d in span), dollars(sum(d.cost for d in span))
        unpriced = sum(d.unpriced_calls for d in span)
        if self._formatter(language).czech:
            text = f"Od {span[0].day}: Arthurova slova {arthurs}, vaše slova {own}, "
            text += f"hotové epizody {episodes}, útrata {cost}."
            return f"{text} Volání bez známé ceny: {unpriced}." if unpriced else text
        text = f"Since {span[0].day}: words by Arthur {arthurs:,}, words by you {own:,}, "
        text += f"episodes finished {episodes}, spent {cost}."
        return f"{text} Calls of unknown price: {unpriced}." if unpriced else text


def _days(text: str) -> int:
    return parse_number(text or "30", "a number of days")


@contextmanager
def _errors_as_refusals() -> Iterator[None]:
    """Turn a provider's error into a refusal, so that Dash reports it and the chat goes on."""
    try:
        yield
    except ProviderError as error:
        record_failure(str(error))
        raise Conflict(str(error)) from error
