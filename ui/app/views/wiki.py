"""The wiki, which visitors read as far as they have read the story."""

from collections.abc import Mapping

import streamlit as st

from inkreel.errors import NotFound
from inkreel.text.quantities import counted
from operations.books.books import list_series
from operations.publishing.shop import PublicSeries, list_public_series, site_labels
from operations.wiki.edits import write_from_canon
from operations.wiki.pages import Wiki, emptied_pages, open_wiki, public_wiki
from operations.wiki.reader_progress import ReaderProgress
from ui.app.components import actions, layout, session, text
from ui.app.components.access.sign_in import page_labels
from ui.app.components.chat import chat_view
from ui.app.components.publishing.reader import ask_view, progress_picker
from ui.app.components.wiki import admin
from ui.app.components.wiki.pages import index_view, page_view, wiki_address


def chosen_series(titles: Mapping[str, str], label: str) -> str:
    requested = st.query_params.get("series", "")
    current = requested if requested in titles else next(iter(titles))
    key = f"wiki-series-{current}"

    def switch() -> None:
        actions.go_to("wiki", **wiki_address(st.session_state[key]))

    if len(titles) > 1:
        layout.select(label, titles, current, key=key, on_change=switch, width=340)
    return current


def visitors_wiki(published: list[PublicSeries]) -> None:
    by_slug = {series.slug: series for series in published}
    with layout.row():
        titles = {slug: series.title for slug, series in by_slug.items()}
        series = by_slug[chosen_series(titles, site_labels(workspace)[1].series)]
        progress = progress_picker(series)
    wiki, labels = public_wiki(workspace, progress), page_labels(series.language)
    pages, vega = st.columns([3, 2], gap="large")
    with vega:
        text.heading(labels.ask)
        ask_view(progress, labels)
    with pages, actions.showing_errors():
        if name := st.query_params.get("title"):
            layout.link("wiki", labels.pages, icon="arrow_back", **wiki_address(series.slug))
            try:
                page = wiki.page(name)
            except NotFound:  # as after a reload, which loses the bookmark
                text.empty(labels.no_such_page, labels.say_how_far)
                return
            text.heading(page.title)
            page_view(wiki, page)
        else:
            index_view(wiki, labels.say_how_far)


def owners_pages(wiki: Wiki) -> None:
    series = wiki.series
    if not (name := st.query_params.get("title")):
        index_view(wiki, "Vega writes from the cast and claims of locked chapters, and your notes.")
        for page in emptied_pages(workspace, series):
            layout.link("wiki", f"{page.title} (history only)", series=series, title=page.slug)
        return
    layout.link("wiki", "Pages", icon="arrow_back", series=series)
    if name in (page.slug for page in wiki.pages):
        page = wiki.page(name)
        text.heading(page.title, page.kind.capitalize())
        page_view(wiki, page, admin.entry_menu)
    with st.expander("History"):
        admin.history_view(series, name)


def refresh() -> None:
    actions.toast(f"Vega made {counted(write_from_canon(workspace), 'change')}.")


def owners_wiki() -> None:
    buttons = layout.header("Wiki", "Vega keeps it, from the canon and from your notes.")
    view = layout.choose_view(["Pages", "Preview", "Chat", "Visitors"])
    titles = {series.slug: series.title for series in list_series(workspace)}
    if view == "Chat":
        chat_view("vega")
    elif view == "Visitors":
        admin.visitors_view()
    elif view == "Preview" and (published := list_public_series(workspace)):
        visitors_wiki(published)
    elif view == "Preview" or not titles:
        text.empty("Nothing to show yet", "The wiki begins with a book, and is public once it is.")
    else:
        wiki = open_wiki(workspace, ReaderProgress(chosen_series(titles, "Series")))
        named = (page.title for page in wiki.pages if page.slug == st.query_params.get("title"))
        with buttons:
            actions.button("Write from the canon", refresh, icon="autorenew")
            admin.note_button(wiki.series, next(named, ""))
        owners_pages(wiki)


workspace = session.workspace()
if not session.is_visitor():
    owners_wiki()
else:
    layout.header(site_labels(workspace)[1].wiki)
    if published := list_public_series(workspace):
        visitors_wiki(published)
    else:
        text.empty(site_labels(workspace)[1].empty, "")
