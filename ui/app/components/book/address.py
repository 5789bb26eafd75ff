"""The chapter that a page's address names."""

import streamlit as st

from models.queries.books import ChapterRef
from models.tables import Chapter
from operations.books.chapters import get_chapter
from ui.app.components import session


def chapter_in_address(page: str) -> Chapter:
    """An open page stays on its chapter when that is moved, and its address follows."""
    slug, number = session.book_in_address(), session.number_in_address("chapter")
    address, chapter_id = st.session_state.get("open-chapter", (None, 0))
    is_still_open = address == (slug, number) and st.session_state.get("last-page") == page
    wanted = ChapterRef(chapter_id) if is_still_open else number
    chapter = get_chapter(session.workspace(), slug, wanted)
    if chapter.number != number:
        st.query_params["chapter"] = str(chapter.number)
    st.session_state["open-chapter"] = (slug, chapter.number), chapter.id
    return chapter
