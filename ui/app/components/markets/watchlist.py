"""The watchlist, and one symbol's chart and alerts."""

from functools import partial

import streamlit as st

from inkreel.markets.alerts import AlertKind, parse_rule
from inkreel.markets.board import BoardRow
from inkreel.markets.messages import MarketFormatter
from inkreel.markets.quotes import QuoteStatus
from operations.markets import watchlist
from operations.markets.queries import latest_events, price_history, read_board
from operations.markets.refresh import refresh_quotes
from ui.app.components import actions, layout, session, text
from ui.app.components.charts import price_chart

_TONES: dict[QuoteStatus, text.Tone] = {
    QuoteStatus.LIVE: "good",
    QuoteStatus.CLOSED: "quiet",
    QuoteStatus.STALE: "waiting",
    QuoteStatus.UNANSWERED: "failed",
    QuoteStatus.DELISTED: "failed",
}
_DAYS = {"Day": 1, "Week": 7, "Month": 31, "Year": 366, "All": 36_500}
_KINDS = {"above": "Rises above", "below": "Falls below", "move": "Moves in a day by (%)"}


def markets_view() -> None:
    workspace = session.workspace()
    board, formatter = read_board(workspace), MarketFormatter(workspace.settings.zone)
    _add_symbol(can_refresh=bool(board.lines))
    if not board.lines:
        text.empty("Nothing is watched", "Until you add a symbol, Dash calls nobody.")
        return
    if board.outage:
        st.error(text.literal(formatter.outage(board.outage)), icon=":material/cloud_off:")
    requested = st.query_params.get("symbol")
    chosen = next((row for row in board.lines if row.quote.symbol == requested), board.lines[0])
    left, right = st.columns([2, 3])
    with left, layout.listing():
        for row in board.lines:
            _quote_row(row, formatter)
    with right, layout.card("symbol"):
        _symbol(chosen, formatter)
        _alerts(chosen, formatter)
    if events := latest_events(workspace, 10):
        text.heading("Lately")
        text.table(("When", "What"), [(formatter.moment(h.at), h.text) for h in events])
    text.note("Quotes are from Yahoo Finance, and may be delayed.")


def _add_symbol(*, can_refresh: bool) -> None:
    workspace, fields = session.workspace(), session.Fields("watch")

    def watch(symbol: str) -> None:
        st.query_params["symbol"] = watchlist.watch(workspace, symbol).symbol
        fields.clear()

    def find() -> None:
        found = watchlist.find_symbols(workspace, fields["symbol"])

        def choose() -> None:
            if not found:
                text.line("Nothing was found under that name.")
            for index, hit in enumerate(found):
                with layout.row():
                    text.name(hit.symbol, hit.name, hit.exchange)
                    is_chosen = st.button("Watch", key=f"found-{index}")
                if is_chosen:
                    actions.run_from_dialog(partial(watch, hit.symbol))

        actions.open_dialog("Symbols", choose)

    with layout.row(fields=True):
        examples = "CEZ.PR, AAPL, EUR/CZK, BTC-USD"
        st.text_input("Symbol or name", placeholder=examples, **fields.bind("symbol"))
        actions.button("Watch", lambda: watch(fields["symbol"]), type="primary")
        actions.button("Find by name", find)
        if can_refresh:
            refresh = partial(refresh_quotes, workspace, everything=True)
            actions.button("Refresh", refresh, icon="autorenew")


def _quote_row(row: BoardRow, formatter: MarketFormatter) -> None:
    quote = row.quote
    with layout.row_card(f"quote-{quote.symbol}", is_link=True):
        with layout.stacked():
            layout.link("dashboard", quote.symbol, symbol=quote.symbol)
            text.note(formatter.price(quote), formatter.change(quote))
        text.tag(formatter.standing(row.standing).capitalize(), _TONES[row.standing])


def _symbol(row: BoardRow, formatter: MarketFormatter) -> None:
    workspace, quote = session.workspace(), row.quote
    with layout.row():
        quoted = f"Price of {formatter.moment(quote.quoted_at)}"
        checked = f"checked {formatter.moment(row.checked_at)}"
        text.heading(f"{quote.name}: {formatter.price(quote)}", quote.exchange, quoted, checked)
        question, lost = f"Drop {quote.symbol}?", ["Its stored history and its alerts go with it."]
        drop = partial(watchlist.unwatch, workspace, quote.symbol)
        actions.button("Drop", partial(actions.confirm, question, lost, "Drop", drop))
    if row.trouble:
        text.error(row.trouble)
    span = layout.pills("Period", _DAYS, "Month")
    history = price_history(workspace, quote.symbol, _DAYS[span])
    ticks = {at.astimezone(formatter.zone): price for at, price in history.ticks.items()}
    # Ticks begin when the symbol is first watched, so a week may have none for most of its days.
    days_seen = len({at.date() for at in ticks})
    by_day = span != "Day" and (span != "Week" or days_seen < len(history.closes) - 1)
    levels = [a.rule.threshold for a in row.alerts if a.rule.kind is not AlertKind.MOVE]
    near = [level for level in levels if quote.price / 2 < level < quote.price * 2]
    unit = formatter.price(quote).partition(" ")[2]
    price_chart(history.closes if by_day else ticks, near, unit, by_day=by_day)


def _alerts(row: BoardRow, formatter: MarketFormatter) -> None:
    workspace, quote = session.workspace(), row.quote
    fields = session.Fields("alert", quote.symbol)

    def add() -> None:
        rule = parse_rule(fields["kind"], fields["threshold"])
        alert, _ = watchlist.set_alert(workspace, quote.symbol, rule)
        actions.toast(f"Alert set: {formatter.alert(alert, quote)}.")
        fields.clear()

    for alert in row.alerts:
        with layout.row():
            rule_text = formatter.alert(alert, quote)
            fired = f"Last fired {formatter.moment(alert.fired_at)}" if alert.fired_at else ""
            text.name(rule_text[0].upper() + rule_text[1:], fired)
            remove = partial(watchlist.remove_alert, workspace, alert.id)
            actions.button("Remove", remove, key=f"unalert-{alert.id}", type="tertiary")
    with layout.row(fields=True):
        layout.select("Tell me if it", _KINDS, **fields.bind("kind"))
        st.text_input("Price or per cent", **fields.bind("threshold"))
        actions.button("Set alert", add)
