"""The books, by series."""

from itertools import groupby

import streamlit as st

from inkreel.text.quantities import counted
from operations.books.books import ListedBook, list_books
from ui.app.components import actions, layout, session, text
from ui.app.components.books.details import cover


def book_grid(books: list[ListedBook]) -> None:
    with st.grid(2, min_column_width=320):
        for listed in books:
            book = listed.book
            with layout.row_card(f"book-{book.id}", is_link=True):
                cover(book, 60)
                with layout.stacked():
                    layout.link("book", book.title, book=book.slug)
                    text.note(book.author, book.slug)
                    chapters = counted(listed.chapters, "chapter")
                    words = counted(listed.words, "word")
                    text.note(chapters, f"{listed.locked} locked", words)


all_books = list_books(session.workspace(), archived=True)
with layout.header("Library"):
    actions.button("Import", lambda: actions.go_to("import"), icon="upload_file", type="primary")
current = [listed for listed in all_books if not listed.book.archived]
if not current:
    text.empty("The shelves are empty", "Import a manuscript, and it stands here.")
by_series = [list(books) for _, books in groupby(current, lambda listed: listed.series.id)]
alone = [books[0] for books in by_series if len(books) == 1 and books[0].series.is_implicit]
in_series = [books for books in by_series if books[0] not in alone]
for books in in_series:
    text.heading(books[0].series.title, f"A series of {counted(len(books), 'book')}")
    book_grid(books)
if alone and in_series:
    text.heading("On their own")
book_grid(alone)
if archived := [listed for listed in all_books if listed.book.archived]:
    with st.expander(f"Archived ({len(archived)})", type="compact"):
        book_grid(archived)
