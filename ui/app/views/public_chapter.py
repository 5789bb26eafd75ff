"""The reader: a published chapter, its episode's link, and Vega under it."""

from functools import partial

import streamlit as st

from operations.publishing.shop import count_read, public_book, published_text
from operations.wiki.reader_progress import ReaderProgress
from ui.app.components import actions, layout, session, text
from ui.app.components.access.sign_in import page_labels
from ui.app.components.publishing.reader import ask_view, has_read, mark_read, progress_picker


def turn(step: int) -> None:
    """Going on to the next chapter says that this one is read."""
    if step > 0:
        mark_read(series, here)
    other_book, other = series.places[index + step]
    actions.go_to("read", book=other_book.slug, chapter=other.number)


asker, number = session.workspace(), session.number_in_address("chapter")
series, book = public_book(asker, st.query_params.get("book", ""))
prose = published_text(asker, book.slug, number)
index = [(b.slug, c.number) for b, c in series.places].index((book.slug, number))
chapter, words = series.places[index][1], page_labels(book.language)
here = ReaderProgress(series.slug, book.slug, number)
if here not in (counted := st.session_state.setdefault("chapters-opened", set())):
    counted.add(here)
    count_read(asker, book.slug, number)

layout.start_at_top(book.slug, number)
with st.container(key="reader"):
    layout.link("volume", book.title, icon="arrow_back", book=book.slug)
    with layout.header(chapter.title, words.under_title(chapter.title, number)):
        if chapter.video_url:
            st.link_button(words.watch, chapter.video_url, icon=":material/play_circle:")
    text.prose(prose)
    with layout.row():  # each chapter has its own buttons, so a late second tap reaches none
        if index > 0:
            key = f"turn-back-{index}"
            actions.button(words.previous, partial(turn, -1), icon="arrow_back", key=key)
        if not has_read(series, here):
            actions.button(words.have_read, partial(mark_read, series, here), icon="check")
        if index + 1 < len(series.places):
            key = f"turn-on-{index}"
            actions.button(
                words.next, partial(turn, 1), icon="arrow_forward", key=key, type="primary"
            )
    text.heading(words.ask)
    ask_view(progress_picker(series), words)
