"""The form that commissions a series, or its next book."""

import streamlit as st

from inkreel.text.languages import language_name
from models.tables import Book, Series
from operations.writing.commissions import (
    MAX_CHAPTERS,
    BookOrder,
    estimate_commission,
    start_commission,
)
from operations.writing.craft import GENRES
from ui.app.components import actions, layout, session, text
from ui.app.components.forms import Form


def commission_form(series: Series | None = None, last: Book | None = None) -> None:
    workspace, fields = session.workspace(), Form("commission", series.id if series else None)
    label = "Your wishes for this book, if any" if series else "Premise"
    premise = fields.text_area(label, "premise", height=140)
    defaults = [last.language] if last else workspace.settings.language_codes
    languages = list(dict.fromkeys([*defaults, "en", "cs"]))
    genres = list(dict.fromkeys([series.genre, *GENRES] if series else GENRES))
    with layout.row():
        genre = st.selectbox("Genre", genres, 0, text.as_label, **fields.bind("genre"))
        language = st.selectbox("Language", languages, 0, language_name, **fields.bind("language"))
    with layout.row():
        chapters = st.number_input("Chapters", 1, MAX_CHAPTERS, 12, **fields.bind("chapters"))
        length = last.chapter_words if last else 3000
        words = st.number_input("Words in each", 100, 12_000, length, 100, **fields.bind("words"))
    name, concept = series.slug if series else "", ""
    with st.expander("What you would rather settle yourself", type="compact"):
        title = fields.text_input("The book's title", "title")
        if not series:
            name = fields.text_input("The series' title", "series")
            concept = fields.text_area("The series' concept, to be sealed", "concept")
    name, concept = name.strip(), concept.strip()
    order = BookOrder(
        premise, name or None, title, genre, language, chapters, words, concept or None
    )

    def start() -> None:
        start_commission(workspace, session.runner(), order)
        fields.clear()
        actions.go_to("bookstore")

    def ask() -> None:
        actions.confirm_cost("Commission it?", estimate_commission(workspace, order), start)

    fields.dialog_footer("Commission", ask)
