"""`market` and `dashboard`: Dash's watchlist and alerts, and the studio's figures."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from ui.cli.common import columns, open_workspace, show
from ui.cli.options import AsJson

if TYPE_CHECKING:
    from inkreel.markets.messages import MarketFormatter
    from models.workspace import Workspace

market_app = typer.Typer(help="Dash's watchlist, quotes and alerts.")

Symbol = Annotated[str, typer.Argument(help="Such as AAPL, CEZ.PR, EUR/CZK or BTC-USD.")]
Days = Annotated[int, typer.Option(metavar="N", help="How many days back.")]


@market_app.command()
def quotes(
    refresh: Annotated[bool, typer.Option("--refresh", help="Ask the source first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the watchlist with its alerts."""
    from operations.markets.queries import read_board
    from operations.markets.refresh import refresh_quotes

    workspace = open_workspace()
    if refresh:
        refresh_quotes(workspace, everything=True)
    board, lines = read_board(workspace), []
    for line in board.lines:
        fields = asdict(line)
        lines.append({**fields.pop("quote"), "change": line.quote.change, **fields})
    show({"quotes": lines, "outage": board.outage}, as_json, _formatter(workspace).board(board))


@market_app.command()
def find(name: str, as_json: AsJson = False) -> None:
    """Look a symbol up by its company's or fund's name."""
    from operations.markets.watchlist import find_symbols

    found = find_symbols(open_workspace(), name)
    rows = [(hit.symbol, hit.name, hit.exchange) for hit in found]
    show(found, as_json, *columns(rows, if_empty="Nothing found."))


@market_app.command()
def watch(symbol: Symbol, as_json: AsJson = False) -> None:
    """Add a symbol to the watchlist, with five years of history."""
    from operations.markets import watchlist

    workspace = open_workspace()
    quote = watchlist.watch(workspace, symbol)
    price = _formatter(workspace).price(quote)
    show(quote, as_json, f"Watching {quote.symbol} ({quote.name}), now {price}.")


@market_app.command()
def unwatch(symbol: Symbol, as_json: AsJson = False) -> None:
    """Drop a symbol, with its history and alerts."""
    from operations.markets import watchlist

    dropped = watchlist.unwatch(open_workspace(), symbol)
    show({"symbol": dropped}, as_json, f"{dropped} is off the watchlist.")


@market_app.command()
def alert(
    symbol: Symbol,
    kind: Annotated[str, typer.Argument(help="above, below or move.")],
    threshold: Annotated[str, typer.Argument(help="A price; for a move, per cent in a day.")],
    as_json: AsJson = False,
) -> None:
    """Set an alert on a level or a move."""
    from inkreel.markets.alerts import parse_rule
    from operations.markets.watchlist import set_alert

    workspace = open_workspace()
    created, quote = set_alert(workspace, symbol, parse_rule(kind, threshold))
    rule = _formatter(workspace).alert(created, quote)
    show(created, as_json, f"Alert {created.id} is set on {quote.symbol}: {rule}.")


@market_app.command()
def unalert(number: int, as_json: AsJson = False) -> None:
    """Remove an alert by its number."""
    from operations.markets.watchlist import remove_alert

    remove_alert(open_workspace(), number)
    show({"id": number}, as_json, f"Alert {number} is removed.")


@market_app.command()
def history(symbol: Symbol, days: Days = 30, as_json: AsJson = False) -> None:
    """List a symbol's stored daily closes."""
    from operations.markets.queries import price_history

    workspace = open_workspace()
    stored, formatter = price_history(workspace, symbol, days), _formatter(workspace)
    rows = [(day, formatter.amount(price, stored.quote)) for day, price in stored.closes.items()]
    closes = [{"day": str(day), "price": price} for day, price in stored.closes.items()]
    show(closes, as_json, *columns(rows))


def dashboard(days: Days = 14, as_json: AsJson = False) -> None:
    """List words written, episodes finished and money spent, by day."""
    from operations.providers.metering import dollars
    from operations.workflows.statistics import daily_statistics

    span = daily_statistics(open_workspace(), days)
    rows: list[tuple[object, ...]] = [("Day", "Arthur's words", "Your words", "Episodes", "Spent")]
    for day in span:
        spent = f"{dollars(day.cost)} + unknown" if day.unpriced_calls else dollars(day.cost)
        rows.append((day.day, day.arthurs_words, day.own_words, day.episodes, spent))
    show([{**asdict(day), "day": str(day.day)} for day in span], as_json, *columns(rows))


def _formatter(workspace: Workspace) -> MarketFormatter:
    from inkreel.markets.messages import MarketFormatter

    return MarketFormatter(workspace.settings.zone)
