"""How far the reader says that they have read. It is kept for this visit, and starts at nothing."""

import streamlit as st

from inkreel.editions.shop_labels import shop_words
from operations.publishing.shop import PublicSeries
from operations.wiki.reader_progress import ReaderProgress


def reach_in(series: str) -> ReaderProgress:
    return st.session_state.get(f"reach-{series}", ReaderProgress(series))


def set_reach(reach: ReaderProgress) -> None:
    st.session_state[f"reach-{reach.series}"] = reach


def has_read(series: PublicSeries, place: ReaderProgress) -> bool:
    places, present = _places(series), reach_in(series.slug)
    return present in places and places.index(present) >= places.index(place)


def move_on_to(series: PublicSeries, place: ReaderProgress) -> None:
    if not has_read(series, place):
        set_reach(place)


def reach_picker(series: PublicSeries) -> ReaderProgress:
    """Chapters go by number, since a title can tell too much."""
    words, places = shop_words(series.language), _places(series)
    labels = [words.nothing_yet] + [
        f"{book.title}, " * (len(series.books) > 1) + words.chapter.format(chapter.number)
        for book, chapter in series.places
    ]
    present = reach_in(series.slug) if reach_in(series.slug) in places else places[0]
    key = f"reach-picker-{series.slug}-{places.index(present)}"
    st.selectbox(
        words.reached,
        range(len(places)),
        places.index(present),
        format_func=labels.__getitem__,
        key=key,
        on_change=lambda: set_reach(places[st.session_state[key]]),
        width=340,
    )
    return present


def _places(series: PublicSeries) -> list[ReaderProgress]:
    return [
        ReaderProgress(series.slug),
        *(ReaderProgress(series.slug, b.slug, c.number) for b, c in series.places),
    ]
