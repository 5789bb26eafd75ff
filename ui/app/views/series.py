"""A published series."""

from functools import partial

import streamlit as st

from operations.publishing.shop import public_series
from ui.app.components import actions, layout, session
from ui.app.components.publishing.book_cards import shelf
from ui.app.components.publishing.sign_in import page_words

series = public_series(session.workspace(), st.query_params.get("series", ""))
words = page_words(series.language)
layout.link("shelves", words.bookstore, icon="arrow_back")
with layout.header(series.title):
    wiki = partial(actions.go_to, "wiki", series=series.slug)
    actions.button(words.wiki, wiki, icon="local_library")
shelf(series)
