"""The wiki's index and pages, for visitors and the owner alike."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape

import streamlit as st

from inkreel.editions.shop_labels import shop_labels_for
from inkreel.text.wiki_links import LinkedText
from operations.wiki.pages import Page, PageEntry, Wiki
from ui.app.components import actions, layout, text

_KINDS = ("character", "place", "item", "faction", "topic")
_PAGE_SIZE = 120


def wiki_address(series: str, **more: str) -> dict[str, str]:
    """Return a link's query. It keeps the view, so that the owner stays in the preview."""
    view = {"view": st.query_params["view"]} if "view" in st.query_params else {}
    return {"series": series, **more, **view}


def index_view(wiki: Wiki, advice: str) -> None:
    labels = shop_labels_for(wiki.language)
    if not wiki.pages:
        text.empty(labels.no_pages, advice)
        return
    if query := st.text_input(labels.search, key="wiki-search", max_chars=200).strip():
        if not (found := wiki.search(query)):
            text.empty(labels.nothing_found, "")
        _links(wiki, found[:_PAGE_SIZE])
        return
    in_order = sorted(wiki.pages, key=lambda page: _KINDS.index(page.kind))
    shown = layout.paginate(in_order, _PAGE_SIZE, "part")
    for kind in dict.fromkeys(page.kind for page in shown):
        text.heading(getattr(labels, kind))
        _links(wiki, [page for page in shown if page.kind == kind])


def page_view(wiki: Wiki, page: Page, beside: Callable[[PageEntry], None] | None = None) -> None:
    labels = shop_labels_for(wiki.language)
    texts = wiki.linked(page, [part for e in page.entries for part in (e.text, e.quote)])
    with layout.listing():
        for entry, body, quoted in zip(page.entries, texts[::2], texts[1::2], strict=True):
            with layout.row_card(f"entry-{entry.id}"):
                with layout.stacked():
                    quote = f"<blockquote>{_html(quoted)}</blockquote>" if quoted else ""
                    st.html(f'<div class="line">{_html(body)}</div>{quote}')
                    if entry.chapter:
                        text.note(entry.book_title, labels.chapter.format(entry.chapter))
                if beside:
                    beside(entry)
    if others := wiki.linking_to(page):
        text.heading(labels.linked_from)
        _links(wiki, others)
    # An address would begin a new visit, and lose the bookmark. So a link presses one of these.
    with st.container(key="wiki-targets"):
        for slug in dict.fromkeys(s.page for pieces in texts for s in pieces if s.page):
            follow = partial(actions.go_to, "wiki", **wiki_address(wiki.series, title=slug))
            actions.button(slug, follow, key=f"wiki-to-{slug}")


def _links(wiki: Wiki, pages: Sequence[Page]) -> None:
    with st.container(horizontal=True, gap="medium"):
        for page in pages:
            layout.link("wiki", page.title, **wiki_address(wiki.series, title=page.slug))


def _html(pieces: Sequence[LinkedText]) -> str:
    return "".join(
        f'<button class="wiki-link" data-page="{escape(s.page)}">{escape(s.text)}</button>'
        if s.page
        else escape(s.text)
        for s in pieces
    )
