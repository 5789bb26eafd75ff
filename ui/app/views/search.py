"""Searching story memory."""

from typing import Any

import streamlit as st

from models.tables import EntryKind
from operations.books.books import list_books
from operations.memory.scope import Scope
from operations.memory.search import search
from ui.app.components import layout, session, text

MAX_HITS = 8


def in_address(key: str) -> dict[str, Any]:
    """Return the arguments that keep a widget's value in the page's address."""
    return {"key": key, "bind": "query-params"}


layout.header("Search", "By words and by meaning, through the locked chapters.")
titles = {listed.book.slug: listed.book.title for listed in list_books(session.workspace())}
with layout.row():
    query = st.text_input("Look for", icon=":material/search:", **in_address("q"))
    names = {slug: f"{title} ({slug})" for slug, title in titles.items()}
    book = st.selectbox(
        "In", names, None, names.__getitem__, placeholder="All books", width=260, **in_address("in")
    )
    kind = st.selectbox(
        "Kind", EntryKind, None, text.as_label, placeholder="Any", width=150, **in_address("kind")
    )
    before = st.number_input(
        "Before chapter", 1, None, None, disabled=not book, width=130, **in_address("before")
    )

if not query.strip():
    text.empty("What are you looking for?", "A name, a line, or a scene as you remember it.")
else:
    with st.spinner("Searching"):
        scope = Scope(book, kind, before if book else None)
        answers = search(session.workspace(), [query], scope, limit=MAX_HITS)
    text.warnings(answers.warnings)
    if not answers.hits[0]:
        text.empty("Nothing found", "Only locked chapters are searched.")
    for hit in answers.hits[0]:
        with st.container(width=700), layout.card(f"hit-{hit.id}"):
            with layout.stacked():
                place = f"{titles.get(hit.book, hit.book)}, chapter {hit.chapter}"
                layout.link("chapter", place, book=hit.book, chapter=hit.chapter)
                distance = "" if hit.distance is None else f"distance {hit.distance:.2f}"
                text.note(text.as_label(hit.kind), distance)
            text.plain_prose(hit.text)
