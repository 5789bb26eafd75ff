"""What a visitor sees: cards of books, how far they have read, and their chat with Vega.

How far they have read is kept for one visit, and starts at nothing.
"""

import streamlit as st

from inkreel.editions.shop_labels import ShopLabels, shop_labels_for
from operations.access.audit_log import recorded
from operations.publishing.questions import (
    MAX_QUESTION_CHARACTERS,
    ask_vega,
    conversation_with_vega,
)
from operations.publishing.shop import PublicSeries
from operations.wiki.reader_progress import ReaderProgress
from ui.app.components import actions, layout, session, text
from ui.app.components.chat import show_messages


def progress_in(series: str) -> ReaderProgress:
    return st.session_state.get(f"reach-{series}", ReaderProgress(series))


def set_progress(progress: ReaderProgress) -> None:
    st.session_state[f"reach-{progress.series}"] = progress


def has_read(series: PublicSeries, place: ReaderProgress) -> bool:
    places, current = _places(series), progress_in(series.slug)
    return current in places and places.index(current) >= places.index(place)


def mark_read(series: PublicSeries, place: ReaderProgress) -> None:
    if not has_read(series, place):
        set_progress(place)


def progress_picker(series: PublicSeries) -> ReaderProgress:
    """Ask how far the visitor has read. Chapters go by number, as a title can be a spoiler."""
    labels, places = shop_labels_for(series.language), _places(series)
    names = [labels.nothing_yet]
    for book, chapter in series.places:
        name = labels.chapter.format(chapter.number)
        names.append(f"{book.title}, {name}" if len(series.books) > 1 else name)
    current = progress_in(series.slug)
    index = places.index(current) if current in places else 0
    key = f"reach-picker-{series.slug}-{index}"

    def remember() -> None:
        set_progress(places[st.session_state[key]])

    choices = dict(enumerate(names))
    layout.select(labels.reached, choices, index, key=key, on_change=remember, width=340)
    return places[index]


def _places(series: PublicSeries) -> list[ReaderProgress]:
    return [
        ReaderProgress(series.slug),
        *(ReaderProgress(series.slug, b.slug, c.number) for b, c in series.places),
    ]


def book_cards(series: PublicSeries) -> None:
    for book in series.books:
        labels = shop_labels_for(book.language)
        with layout.row_card(f"public-{book.slug}", is_link=True):
            layout.cover(book.cover, book.title, 72)
            with layout.stacked():
                layout.link("volume", book.title, book=book.slug)
                place = "" if series.is_single_book else labels.book.format(book.position)
                text.note(book.author, place, labels.chapters.format(len(book.chapters)))
                text.note(book.blurb, short=True)


def ask_view(progress: ReaderProgress, labels: ShopLabels) -> None:
    workspace = session.workspace()
    history = st.container()
    with st.container():
        if question := st.chat_input(
            labels.ask_here, key="ask-vega", max_chars=MAX_QUESTION_CHARACTERS
        ):
            actor = "visitor" if session.is_visitor() else "owner"
            audit = recorded(workspace, actor, "app", "ask vega", series=progress.series)
            with actions.showing_errors(), st.spinner(labels.looking), audit:
                ask_vega(workspace, progress, question)
        text.note(labels.no_spoilers, labels.questions_kept)
    with history:
        show_messages(conversation_with_vega(workspace, progress), labels.chapter)
