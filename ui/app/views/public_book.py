"""A published book."""

from functools import partial

import streamlit as st

from operations.publishing.shop import public_book
from ui.app.components import actions, layout, session, text
from ui.app.components.access.sign_in import page_labels

series, book = public_book(session.workspace(), st.query_params.get("book", ""))
labels = page_labels(book.language)
if series.is_single_book:
    layout.link("shelves", labels.bookstore, icon="arrow_back")
else:
    layout.link("series", series.title, icon="arrow_back", series=series.slug)
with layout.header(book.title, book.author):
    wiki = partial(actions.go_to, "wiki", series=series.slug)
    actions.button(labels.wiki, wiki, icon="local_library")
    start = partial(actions.go_to, "read", book=book.slug, chapter=book.chapters[0].number)
    actions.button(labels.start, start, type="primary")
if book.cover or book.blurb:
    with st.container(horizontal=True):
        layout.cover(book.cover, book.title, 140)
        text.line(book.blurb)
with layout.listing():
    for chapter in layout.paginate(book.chapters, 50):
        with layout.row_card(f"public-chapter-{chapter.number}", is_link=True), layout.stacked():
            layout.link("read", chapter.title, book=book.slug, chapter=chapter.number)
            number = labels.under_title(chapter.title, chapter.number)
            text.note(number, labels.minutes.format(chapter.minutes))
