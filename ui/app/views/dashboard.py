"""The dashboard: the markets, the studio's figures by day, and a chat with Dash."""

from functools import partial

from inkreel.text.quantities import counted
from operations.providers.metering import dollars
from operations.workflows.statistics import daily_statistics
from ui.app.components import actions, layout, session, text
from ui.app.components.charts import daily_bars
from ui.app.components.chat import chat_view
from ui.app.components.markets.watchlist import markets_view

DAYS = {"Week": 7, "Month": 30, "Quarter": 91, "Year": 365}


def studio_view() -> None:
    workspace = session.workspace()
    days = daily_statistics(workspace, DAYS[layout.pills("Period", DAYS, "Month")])
    words = {
        "Arthur's drafts": {d.day: d.arthurs_words for d in days},
        "Added by you": {d.day: d.own_words for d in days},
    }
    with layout.card("words"):
        written = sum(d.arthurs_words + d.own_words for d in days)
        text.heading(f"{counted(written, 'word')} written", "Imports are not counted")
        if written:
            daily_bars(words, ",d")
    with layout.card("episodes"):
        episodes = sum(d.episodes for d in days)
        text.heading(f"{counted(episodes, 'episode')} finished")
        if episodes:
            daily_bars({"Episodes": {d.day: d.episodes for d in days}}, "d")
    with layout.card("spending"):
        cost, unpriced = sum(d.cost for d in days), sum(d.unpriced_calls for d in days)
        unknown = f"And {counted(unpriced, 'call')} of unknown price" if unpriced else ""
        text.heading(f"{dollars(cost)} spent", unknown)
        if cost:
            daily_bars({"Spending": {d.day: d.cost for d in days}}, "$,.4~f")
    text.note(f"Days are those of {workspace.settings.zone.key}.")


VIEWS: dict[str, actions.Action] = {
    "Markets": markets_view,
    "Studio": studio_view,
    "Chat": partial(chat_view, "dash"),
}

layout.header("Dashboard", "Dash watches the markets and keeps the studio's figures")
VIEWS[layout.choose_view(list(VIEWS))]()
