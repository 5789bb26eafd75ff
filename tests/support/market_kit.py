"""A workspace whose quotes and clock come from the loopback server."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import yfinance

from agents.dash import Dash
from models.workspace import Workspace
from operations.agent_tools.dash import DashTools
from operations.markets import queries, refresh, watchlist
from operations.messaging.notifications import add_notifications
from tests.support.services.quote_server import PRAGUE, QuoteServer, Share

TUESDAY = datetime(2026, 3, 10, 10, tzinfo=PRAGUE)


class Market:
    def __init__(self, workspace, server):
        self.workspace, self.server = workspace, server
        self.dash_tools = DashTools(workspace)
        self.cez = server.shares["CEZ.PR"] = Share("ČEZ, a. s.", 1000)

    def watch(self, *symbols):
        for symbol in symbols:
            self.server.shares.setdefault(symbol, Share(symbol.title(), 1000))
            watchlist.watch(self.workspace, symbol)
        self.server.asked()

    def round(self, price=None, **wait):
        """Let time pass, by default ten minutes, and return the round's new notifications."""
        self.server.now += timedelta(**wait or {"minutes": 10})
        self.cez.price = price or self.cez.price
        news = Dash(None).observe(self.dash_tools.observations())
        return [filed.text for filed in add_notifications(self.workspace, "dash", news)]

    def standings(self):
        return [line.standing for line in queries.read_board(self.workspace).lines]

    def say(self, message):
        return Dash(None, tools=self.dash_tools.tools()).respond(message)


@contextmanager
def open_market(tmp_path, scratch, monkeypatch):
    yfinance.set_tz_cache_location(str(scratch / "yfinance"))
    with QuoteServer(TUESDAY) as server:
        monkeypatch.setenv("INKREEL_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("INKREEL_QUOTES_URL", server.url)
        monkeypatch.setenv("INKREEL_TIME_ZONE", PRAGUE.key)
        for module in (queries, refresh, watchlist):
            monkeypatch.setattr(module, "now", lambda: server.now.astimezone(UTC))
        yield Market(Workspace(), server)
