"""A book: its chapters, details and history."""

from functools import partial

import streamlit as st

from models.tables import Book, RunKind
from operations.books.books import get_book, list_books
from operations.books.chapters import list_chapters
from operations.workflows.downloads import epub_of
from operations.workflows.lock import start_remembering
from operations.workflows.overview import running_and_failed
from ui.app.components import actions, layout, runs, session, text
from ui.app.components.books.cast import cast_view
from ui.app.components.books.chapters import chapters_view
from ui.app.components.books.details import details_view, history_view
from ui.app.components.books.lock import lock
from ui.app.components.editions.book_editions import editions_view
from ui.app.components.publishing.releases import publishing_view


def export(book: Book) -> None:
    made: list[tuple[bytes, list[str]]] = []

    def body() -> None:
        if not made:
            with st.spinner("Binding the locked chapters"):
                made.append(epub_of(session.workspace(), book.slug))
        epub, warnings = made[0]
        text.warnings(warnings)
        name, kind = f"{book.slug}.epub", "application/epub+zip"
        st.download_button("Download the EPUB", epub, name, kind, on_click="ignore", type="primary")

    actions.open_dialog("Export to EPUB", body)


def memory_gap(book: Book, chapters: int) -> None:
    workspace = session.workspace()
    at_work, _ = running_and_failed(workspace)
    running = [r.run for r in at_work if r.run.kind is RunKind.LOCK]
    running = [run for run in running if run.book_id == book.id]
    with layout.row_card("memory"):
        if running:
            text.note("Story memory is being filled, so that search finds these chapters.")
            runs.progress(running[0])
        else:
            text.line(
                f"Search may miss {text.counted(chapters, 'chapter')}: story memory lacks them."
            )
            actions.button(
                "Fill it", lambda: start_remembering(workspace, session.runner(), book.slug)
            )


runs.rerun_on_progress()
book = get_book(session.workspace(), session.book_in_address())
shelved = next(s for s in list_books(session.workspace(), archived=True) if s.book.id == book.id)
chapters = list_chapters(session.workspace(), book.slug)

layout.link("library", "Library", icon="arrow_back")
series = "" if shelved.series.is_implicit else f"{shelved.series.title}, book {book.position}"
size = text.counted(shelved.chapters, "chapter"), text.counted(shelved.words, "word")
with layout.header(book.title, book.author, series, *size, "Archived" * book.archived):
    if unlocked := [c.chapter for c in chapters if c.standing != "locked" and c.working.words]:
        actions.button("Lock all", partial(lock, book.slug, unlocked), icon="lock")
    actions.button(
        "Export to EPUB", partial(export, book), icon="download", disabled=not shelved.locked
    )
    actions.button("Arthur", partial(actions.go_to, "desk", book=book.slug), icon="history_edu")
    actions.button("Studio", partial(actions.go_to, "project", book=book.slug), icon="movie")
view = layout.choose_view(["Chapters", "Cast", "Publishing", "Editions", "Details", "History"])
with layout.slot():
    if gaps := sum(listed.has_memory_gap for listed in chapters):
        memory_gap(book, gaps)
with st.container():
    if view == "Chapters":
        chapters_view(book, chapters)
    elif view == "Cast":
        cast_view(book)
    elif view == "Publishing":
        publishing_view(book, chapters)
    elif view == "Editions":
        editions_view(book)
    elif view == "Details":
        details_view(shelved)
    else:
        history_view(book)
