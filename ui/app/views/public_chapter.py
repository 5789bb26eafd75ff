"""A published chapter, its episode's link, and the chat with Vega under it."""

from functools import partial

import streamlit as st

from operations.publishing.shop import count_read, public_book, published_text
from operations.wiki.reader_progress import ReaderProgress
from ui.app.components import actions, layout, session, text
from ui.app.components.access.sign_in import page_labels
from ui.app.components.publishing.reader import ask_view, has_read, mark_read, progress_picker


def turn_page(step: int) -> None:
    """Go to the next or the previous chapter. Going on marks this one as read."""
    if step > 0:
        mark_read(series, here)
    other_book, other = series.places[index + step]
    actions.go_to("read", book=other_book.slug, chapter=other.number)


workspace, number = session.workspace(), session.number_in_address("chapter")
series, book = public_book(workspace, st.query_params.get("book", ""))
prose = published_text(workspace, book.slug, number)
index = [(b.slug, c.number) for b, c in series.places].index((book.slug, number))
chapter, labels = series.places[index][1], page_labels(book.language)
here = ReaderProgress(series.slug, book.slug, number)
opened = st.session_state.setdefault("chapters-opened", set())
if here not in opened:
    opened.add(here)
    count_read(workspace, book.slug, number)

layout.start_at_top(book.slug, number)
with st.container(key="reader"):
    layout.link("volume", book.title, icon="arrow_back", book=book.slug)
    with layout.header(chapter.title, labels.under_title(chapter.title, number)):
        if chapter.video_url:
            st.link_button(labels.watch, chapter.video_url, icon=":material/play_circle:")
    text.prose(prose)
    with layout.row():  # each chapter has its own buttons, so a late second tap reaches none
        if index > 0:
            key = f"turn-back-{index}"
            actions.button(labels.previous, partial(turn_page, -1), icon="arrow_back", key=key)
        if not has_read(series, here):
            actions.button(labels.have_read, partial(mark_read, series, here), icon="check")
        if index + 1 < len(series.places):
            go_on, key = partial(turn_page, 1), f"turn-on-{index}"
            actions.button(labels.next, go_on, icon="arrow_forward", key=key, type="primary")
    text.heading(labels.ask)
    ask_view(progress_picker(series), labels)
