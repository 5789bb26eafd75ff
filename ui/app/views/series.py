"""A published series."""

from functools import partial

import streamlit as st

from operations.public.bookstore import public_series
from ui.app.parts import actions, layout, session
from ui.app.parts.shop.doors import page_words
from ui.app.parts.shop.shelf import shelf

series = public_series(session.workspace(), st.query_params.get("series", ""))
words = page_words(series.language)
layout.link("shelves", words.bookstore, icon="arrow_back")
with layout.header(series.title):
    wiki = partial(actions.go_to, "wiki", series=series.slug)
    actions.button(words.wiki, wiki, icon="local_library")
shelf(series)
