"""Dash's office: the markets, the studio's figures, and Dash himself."""

from functools import partial

from ui.app.components import actions, layout
from ui.app.components.chat import chat_view
from ui.app.components.dashboard.markets import markets_view
from ui.app.components.dashboard.studio import studio_view

VIEWS: dict[str, actions.Action] = {
    "Markets": markets_view,
    "Studio": studio_view,
    "Chat": partial(chat_view, "dash"),
}

layout.header("Dashboard", "Dash watches the markets and keeps the studio's figures")
VIEWS[layout.view_among(list(VIEWS))]()
