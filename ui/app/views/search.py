"""Searching story memory."""

import streamlit as st

from models.tables import EntryKind
from operations.books.books import list_books
from operations.memory.scope import Scope
from operations.memory.search import search
from ui.app.components import layout, session, text

HITS = 8

layout.header("Search", "By words and by meaning, through the locked chapters.")
titles = {shelved.book.slug: shelved.book.title for shelved in list_books(session.workspace())}
with layout.row():
    query = st.text_input("Look for", key="q", bind="query-params", icon=":material/search:")
    book = st.selectbox(
        "In",
        list(titles),
        None,
        lambda slug: f"{titles[slug]} ({slug})",
        key="in",
        bind="query-params",
        placeholder="All books",
        width=260,
    )
    kind = st.selectbox(
        "Kind",
        list(EntryKind),
        None,
        text.as_label,
        key="kind",
        bind="query-params",
        placeholder="Any",
        width=150,
    )
    before = st.number_input(
        "Before chapter",
        1,
        None,
        None,
        key="before",
        bind="query-params",
        disabled=not book,
        width=130,
    )

if not query.strip():
    text.empty_state("What are you looking for?", "A name, a line, or a scene as you remember it.")
else:
    with st.spinner("Searching"):
        scope = Scope(book, kind, before if book else None)
        answers = search(session.workspace(), [query], scope, limit=HITS)
    text.warnings(answers.warnings)
    if not answers.hits[0]:
        text.empty_state("Nothing found", "Only locked chapters are searched.")
    for hit in answers.hits[0]:
        with st.container(width=700), layout.card(f"hit-{hit.id}"):
            with layout.stacked():
                place = f"{titles.get(hit.book, hit.book)}, chapter {hit.chapter}"
                layout.link("chapter", place, book=hit.book, chapter=hit.chapter)
                distance = "" if hit.distance is None else f"distance {hit.distance:.2f}"
                text.note(text.as_label(hit.kind), distance)
            text.plain_prose(hit.text)
