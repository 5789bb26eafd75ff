"""A visitor's conversation with Vega."""

import streamlit as st

from inkreel.editions.shop_labels import ShopLabels
from models.workspace import Workspace
from operations.access.audit_log import recorded
from operations.publishing.questions import LONGEST_QUESTION, ask_vega, conversation_with_vega
from operations.wiki.reader_progress import ReaderProgress
from ui.app.components import actions, session, text
from ui.app.components.chat import show_messages


def ask_view(reach: ReaderProgress, words: ShopLabels) -> None:
    asker = session.workspace()
    shown = st.container()
    with st.container():
        if asked := st.chat_input(words.ask_here, key="ask-vega", max_chars=LONGEST_QUESTION):
            with actions.explained(), st.spinner(words.looking):
                _ask(asker, reach, asked)
        text.note(words.no_spoilers, words.questions_kept)
    with shown:
        show_messages(conversation_with_vega(asker, reach), words.chapter)


def _ask(asker: Workspace, reach: ReaderProgress, question: str) -> None:
    actor = "visitor" if session.is_visitor() else "owner"
    with recorded(asker, actor, "app", "ask vega", series=reach.series):
        ask_vega(asker, reach, question)
