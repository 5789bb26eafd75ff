"""Teo's page: the briefing, a chat with him, and all notifications."""

from functools import partial

import streamlit as st

from operations.agent_tools.briefing import (
    give_briefing,
    is_briefed_today,
    last_briefed_at,
    untold_count,
)
from operations.messaging.notifications import latest_notifications
from ui.app.components import actions, layout, session, text
from ui.app.components.chat import chat_view

PAGE_SIZE = 20


def notifications_view() -> None:
    if not (notifications := latest_notifications(workspace)):
        text.empty("No news yet", "Arthur, Vega and Dash leave theirs here after their rounds.")
    with layout.listing():
        for one in layout.paginate(notifications, PAGE_SIZE):
            with layout.row_card(f"news-{one.id}"):
                with layout.stacked():
                    text.line(one.text)
                    text.note(one.agent.title(), text.local_time(one.created_at))
                if not one.told_at:
                    text.tag("Not yet told", "waiting")
                if one.page:
                    look = partial(actions.go_to, one.page, **one.address)
                    actions.button("Look", look, key=f"look-{one.id}", type="tertiary")


workspace = session.workspace()
if not is_briefed_today(workspace):
    give_briefing(workspace)
waiting = untold_count(workspace)
with layout.header("Teo", "Your assistant: ask how things stand, or have him start work."):
    label = f"Brief me ({waiting} new)" if waiting else "Brief me"
    actions.button(label, partial(give_briefing, workspace), icon="wb_sunny", type="primary")
view = layout.choose_view(["Chat", "News"])
with st.container():
    if view == "News":
        notifications_view()
    else:
        chat_view("teo", since=last_briefed_at(workspace))
