"""The public bookstore's index."""

from operations.publishing.shop import list_public_series, site_labels
from ui.app.components import layout, session, text
from ui.app.components.publishing.reader import book_cards

title, labels = site_labels(session.workspace())
layout.header(title, "" if session.is_visitor() else "This is what visitors see.")
if not (published := list_public_series(session.workspace())):
    advice = "" if session.is_visitor() else "Publish a locked chapter from its book's page."
    text.empty(labels.empty, advice)
for series in published:
    if not series.is_single_book:
        layout.link("series", series.title, series=series.slug)
    book_cards(series)
