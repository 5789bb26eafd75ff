"""A conversation with an agent, and the work that the agent proposes."""

from functools import partial
from typing import Any

import streamlit as st

from operations.chat.conversations import conversation, talk
from operations.writing.ordering import WritingOrder
from ui.app.parts import actions, layout, session, text
from ui.app.parts.arthur.working import rewrite, write
from ui.app.parts.locking import lock

_FACES = {
    "neutral": "🙂", "happy": "😊", "thinking": "🤔", "excited": "🤩", "confused": "😕",
    "concerned": "😟", "playful": "😜", "sarcastic": "😏", "angry": "😠", "satisfied": "😌",
}  # fmt: skip


def chat_view(agent: str, book: str | None = None) -> None:
    workspace, shown = session.workspace(), st.container()
    if said := st.chat_input(f"Say something to {agent.capitalize()}", key=f"chat-{agent}"):
        with actions.explained(), st.spinner(f"{agent.capitalize()} is thinking"):
            talk(workspace, agent, said, book=book)
    messages = conversation(workspace, agent)
    with shown:
        for message in messages:
            face = _FACES.get(message.emotion, ":material/person:")
            with st.chat_message(message.role, avatar=face):
                text.line(message.text)
                text.note(message.emotion)
                with layout.row():
                    for index, action in enumerate(
                        message.actions if message is messages[-1] else []
                    ):
                        agree = partial(_agree, action["name"], **action["arguments"])
                        actions.button(text.literal(action["label"]), agree, key=f"agree-{index}")


def _agree(name: str, book: str, **given: Any) -> None:
    if name == "write":
        write(book, WritingOrder())
    elif name == "rewrite":
        rewrite(book, given["chapter"], given["feedback"], lambda: None)
    else:
        lock(book, [given["chapter"]])
