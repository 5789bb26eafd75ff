"""A published series."""

from functools import partial

import streamlit as st

from operations.publishing.shop import public_series
from ui.app.components import actions, layout, session
from ui.app.components.access.sign_in import page_labels
from ui.app.components.publishing.reader import book_cards

series = public_series(session.workspace(), st.query_params.get("series", ""))
labels = page_labels(series.language)
layout.link("shelves", labels.bookstore, icon="arrow_back")
with layout.header(series.title):
    wiki = partial(actions.go_to, "wiki", series=series.slug)
    actions.button(labels.wiki, wiki, icon="local_library")
book_cards(series)
