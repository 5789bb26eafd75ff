"""The watchlist, and one symbol's chart and alerts."""

from functools import partial

import streamlit as st

from inkreel.markets.alerts import AlertKind, parse_rule
from inkreel.markets.board import BoardRow
from inkreel.markets.messages import MarketFormatter
from inkreel.markets.quotes import QuoteStatus
from operations.markets import watchlist
from operations.markets.queries import latest_happenings, price_history, read_board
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
_SPANS = {"Day": 1, "Week": 7, "Month": 31, "Year": 366, "All": 36_500}
_KINDS = {"above": "Rises above", "below": "Falls below", "move": "Moves in a day by (%)"}


def markets_view() -> None:
    workspace = session.workspace()
    board, words = read_board(workspace), MarketFormatter(workspace.settings.zone)
    _adding(can_refresh=bool(board.lines))
    if not board.lines:
        text.empty_state("Nothing is watched", "Until you add a symbol, Dash calls nobody.")
        return
    if board.outage:
        st.error(text.literal(words.outage(board.outage)), icon=":material/cloud_off:")
    named = st.query_params.get("symbol")
    chosen = next((line for line in board.lines if line.quote.symbol == named), board.lines[0])
    left, right = st.columns([2, 3])
    with left, layout.listing():
        for line in board.lines:
            _row(line, words)
    with right, layout.card("symbol"):
        _symbol(chosen, words)
        _alerts(chosen, words)
    if happenings := latest_happenings(workspace, 10):
        text.heading("Lately")
        text.table(("When", "What"), [(words.moment(h.at), h.text) for h in happenings])
    text.note("Quotes are from Yahoo Finance, and may be delayed.")


def _adding(*, can_refresh: bool) -> None:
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
        st.text_input("Symbol or name", placeholder=examples, **fields.kept("symbol"))
        actions.button("Watch", lambda: watch(fields["symbol"]), type="primary")
        actions.button("Find by name", find)
        if can_refresh:
            refresh = partial(refresh_quotes, workspace, everything=True)
            actions.button("Refresh", refresh, icon="autorenew")


def _row(line: BoardRow, words: MarketFormatter) -> None:
    quote = line.quote
    with layout.row_card(f"quote-{quote.symbol}", is_link=True):
        with layout.stacked():
            layout.link("dashboard", quote.symbol, symbol=quote.symbol)
            text.note(words.price(quote), words.change(quote))
        text.tag(words.standing(line.standing).capitalize(), _TONES[line.standing])


def _symbol(line: BoardRow, words: MarketFormatter) -> None:
    workspace, quote = session.workspace(), line.quote
    drop = partial(
        actions.confirm,
        f"Drop {quote.symbol}?",
        ["Its stored history and its alerts go with it."],
        "Drop",
        partial(watchlist.unwatch, workspace, quote.symbol),
    )
    with layout.row():
        times = (
            f"Price of {words.moment(quote.quoted_at)}",
            f"checked {words.moment(line.checked_at)}",
        )
        text.heading(f"{quote.name}: {words.price(quote)}", quote.exchange, *times)
        actions.button("Drop", drop)
    if line.trouble:
        text.error(line.trouble)
    span = st.pills(
        "Period", list(_SPANS), default="Month", required=True, label_visibility="collapsed"
    )
    history = price_history(workspace, quote.symbol, _SPANS[span])
    ticks = {at.astimezone(words.zone): price for at, price in history.ticks.items()}
    # Ticks begin when the symbol is first watched, so a week may have none for most of its days.
    days_seen = len({at.date() for at in ticks})
    by_day = span != "Day" and (span != "Week" or days_seen < len(history.closes) - 1)
    levels = [a.rule.threshold for a in line.alerts if a.rule.kind is not AlertKind.MOVE]
    near = [level for level in levels if quote.price / 2 < level < quote.price * 2]
    unit = words.price(quote).partition(" ")[2]
    price_chart(history.closes if by_day else ticks, near, unit, by_day=by_day)


def _alerts(line: BoardRow, words: MarketFormatter) -> None:
    workspace, quote = session.workspace(), line.quote
    fields = session.Fields("alert", quote.symbol)

    def add() -> None:
        rule = parse_rule(fields["kind"], fields["threshold"])
        alert, _ = watchlist.set_alert(workspace, quote.symbol, rule)
        actions.toast(f"Alert set: {words.alert(alert, quote)}.")
        fields.clear()

    for alert in line.alerts:
        with layout.row():
            said = words.alert(alert, quote)
            fired = f"Last fired {words.moment(alert.fired_at)}" if alert.fired_at else ""
            text.name(said[0].upper() + said[1:], fired)
            remove = partial(watchlist.remove_alert, workspace, alert.id)
            actions.button("Remove", remove, key=f"unalert-{alert.id}", type="tertiary")
    with layout.row(fields=True):
        st.selectbox(
            "Tell me if it", list(_KINDS), format_func=_KINDS.__getitem__, **fields.kept("kind")
        )
        st.text_input("Price or per cent", **fields.kept("threshold"))
        actions.button("Set alert", add)
