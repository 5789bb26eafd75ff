"""A conversation with an agent, and the work that the agent proposes."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

import streamlit as st

from agents.base import Action
from inkreel.text.quantities import counted
from models.tables import Message
from operations.access.audit_log import recorded
from operations.agent_tools.conversations import agree, consequences, conversation, talk
from operations.runs.runner import Runner
from ui.app.components import actions, layout, session, text

_EMOJI = {
    "neutral": "🙂", "happy": "😊", "thinking": "🤔", "excited": "🤩", "confused": "😕",
    "concerned": "😟", "playful": "😜", "sarcastic": "😏", "angry": "😠", "satisfied": "😌",
}  # fmt: skip


def chat_view(agent: str, book: str | None = None, *, since: datetime | None = None) -> None:
    """Show a chat. Messages from before `since` are folded away."""
    workspace, history = session.workspace(), st.container()
    if typed := st.chat_input(f"Say something to {agent.capitalize()}", key=f"chat-{agent}"):
        with (
            actions.showing_errors(),
            st.spinner(f"{agent.capitalize()} is thinking"),
            recorded(workspace, "owner", "app", "chat", agent=agent),
        ):
            talk(workspace, agent, typed, book=book, runner=_runner())
    messages = conversation(workspace, agent)
    with history:
        earlier = [message for message in messages if since and message.created_at < since]
        if earlier:
            with st.expander(counted(len(earlier), "earlier message")):
                show_messages(earlier)
        show_messages(messages[len(earlier) :])
        with layout.row():
            for index, fields in enumerate(messages[-1].actions if messages else []):
                action = Action(**fields)
                ask = partial(_ask_and_agree, agent, action)
                actions.button(text.literal(action.label), ask, key=f"agree-{index}")


def show_messages(messages: Sequence[Message], chapter_label: str = "Chapter {}") -> None:
    for index, message in enumerate(messages):
        with st.chat_message(message.role, avatar=_EMOJI.get(message.emotion, ":material/person:")):
            text.line(message.text)
            for number, source in enumerate(message.sources):
                with layout.card(f"source-{index}-{number}"), layout.stacked():
                    label = f"{source['book_title']} · {chapter_label.format(source['chapter'])}"
                    layout.link("read", label, book=source["book"], chapter=source["chapter"])
                    text.note(source["text"])
            if not session.is_visitor():
                text.note(message.emotion)


def _ask_and_agree(agent: str, action: Action) -> None:
    workspace = session.workspace()
    agreed = partial(agree, workspace, _runner(), agent, action)
    unmentioned = [s for s in consequences(workspace, agent, action) if s not in action.label]
    actions.propose("Go ahead?", unmentioned, agreed)


def _runner() -> Runner | None:
    return session.runner() if session.stack() else None
