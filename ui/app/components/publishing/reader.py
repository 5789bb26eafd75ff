"""How far the reader says that they have read. It is kept for this visit, and starts at nothing."""

import streamlit as st

from inkreel.editions.shop_labels import ShopLabels, shop_words
from models.workspace import Workspace
from operations.access.audit_log import recorded
from operations.publishing.questions import LONGEST_QUESTION, ask_vega, conversation_with_vega
from operations.publishing.shop import PublicSeries
from operations.wiki.reader_progress import ReaderProgress
from ui.app.components import actions, layout, session, text
from ui.app.components.chat import show_messages


def progress_in(series: str) -> ReaderProgress:
    return st.session_state.get(f"reach-{series}", ReaderProgress(series))


def set_progress(reach: ReaderProgress) -> None:
    st.session_state[f"reach-{reach.series}"] = reach


def has_read(series: PublicSeries, place: ReaderProgress) -> bool:
    places, present = _places(series), progress_in(series.slug)
    return present in places and places.index(present) >= places.index(place)


def mark_read(series: PublicSeries, place: ReaderProgress) -> None:
    if not has_read(series, place):
        set_progress(place)


def progress_picker(series: PublicSeries) -> ReaderProgress:
    """Chapters go by number, since a title can tell too much."""
    words, places = shop_words(series.language), _places(series)
    labels = [words.nothing_yet] + [
        f"{book.title}, " * (len(series.books) > 1) + words.chapter.format(chapter.number)
        for book, chapter in series.places
    ]
    present = progress_in(series.slug) if progress_in(series.slug) in places else places[0]
    key = f"reach-picker-{series.slug}-{places.index(present)}"
    st.selectbox(
        words.reached,
        range(len(places)),
        places.index(present),
        format_func=labels.__getitem__,
        key=key,
        on_change=lambda: set_progress(places[st.session_state[key]]),
        width=340,
    )
    return present


def _places(series: PublicSeries) -> list[ReaderProgress]:
    return [
        ReaderProgress(series.slug),
        *(ReaderProgress(series.slug, b.slug, c.number) for b, c in series.places),
    ]


def book_cards(series: PublicSeries) -> None:
    for book in series.books:
        words = shop_words(book.language)
        with layout.row_card(f"public-{book.slug}", is_link=True):
            layout.cover(book.cover, book.title, 72)
            with layout.stacked():
                layout.link("volume", book.title, book=book.slug)
                place = "" if series.is_single_book else words.book.format(book.position)
                text.note(book.author, place, words.chapters.format(len(book.chapters)))
                text.note(book.blurb, short=True)


def ask_view(reach: ReaderProgress, words: ShopLabels) -> None:
    asker = session.workspace()
    shown = st.container()
    with st.container():
        if asked := st.chat_input(words.ask_here, key="ask-vega", max_chars=LONGEST_QUESTION):
            with actions.showing_errors(), st.spinner(words.looking):
                _ask(asker, reach, asked)
        text.note(words.no_spoilers, words.questions_kept)
    with shown:
        show_messages(conversation_with_vega(asker, reach), words.chapter)


def _ask(asker: Workspace, reach: ReaderProgress, question: str) -> None:
    actor = "visitor" if session.is_visitor() else "owner"
    with recorded(asker, actor, "app", "ask vega", series=reach.series):
        ask_vega(asker, reach, question)
