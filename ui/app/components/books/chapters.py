"""A book's chapters in order."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from inkreel.text.quantities import counted
from models.queries.books import ChapterRef
from models.tables import Book
from operations.books.chapters import ListedChapter, insert_chapter, move_chapter
from operations.books.drafts import chapter_drafts
from ui.app.components import actions, layout, session, text
from ui.app.components.books.lock import lock
from ui.app.components.forms import Form

_PAGE_SIZE = 15
STATUS_TAGS: dict[str, tuple[str, text.Tone]] = {
    "empty": ("Empty", "quiet"),
    "planned": ("Planned", "quiet"),
    "draft": ("Draft", "quiet"),
    "locked": ("Locked", "good"),
    "revised": ("Revised since its lock", "waiting"),
}


def chapters_view(book: Book, chapters: Sequence[ListedChapter]) -> None:
    if not chapters:
        text.empty("No chapters", "Add one, or bring one back from the book's history.")
    shown = layout.paginate(chapters, _PAGE_SIZE)
    with layout.listing():
        for listed in shown:
            _chapter_row(book, listed, len(chapters))
    add = partial(_insert, book, None, len(chapters) + 1)
    actions.button("Add a chapter", add, icon="add")


def _chapter_row(book: Book, listed: ListedChapter, count: int) -> None:
    number, title = listed.chapter.number or 0, listed.working.title
    ref = ChapterRef(listed.chapter.id)
    choices = dict[str, actions.Action]()
    if listed.standing != "locked":
        choices["Lock"] = partial(lock, book.slug, [listed.chapter])
    if count > 1:
        form = partial(_move_form, book, ref, number, count)
        choices["Move"] = partial(actions.open_dialog, f"Move “{title}”", form)
    choices["Insert a chapter before"] = partial(_insert, book, ref, number)
    note = ["Later chapters move up. The book's history can bring it back, with its episode."]
    remove = partial(move_chapter, session.workspace(), book.slug, ref, to=None)
    choices["Take out"] = partial(actions.confirm, f"Take out “{title}”?", note, "Take out", remove)
    with layout.row_card(f"chapter-{number}"):
        with layout.stacked():
            layout.link("chapter", title, book=book.slug, chapter=number)
            words = counted(listed.working.words, "word")
            text.note(f"Chapter {number}", words, f"version {listed.working.number}")
        if chapter_drafts(session.workspace(), listed.chapter.id):
            text.tag("Unsaved edit", "waiting")
        text.tag(*STATUS_TAGS[listed.standing])
        actions.menu("Change", choices, key=f"chapter-{listed.chapter.id}-{number}", size="medium")


def _move_form(book: Book, ref: ChapterRef, number: int, count: int) -> None:
    to = st.number_input("Make it chapter", 1, count, number)
    move = partial(move_chapter, session.workspace(), book.slug, ref, to=to)
    actions.dialog_footer("Move", move)


def _insert(book: Book, before: ChapterRef | None, number: int) -> None:
    def body() -> None:
        fields = Form("new-chapter", book.id)
        title = fields.text_input("Title", "title")

        def insert() -> None:
            at = insert_chapter(session.workspace(), book.slug, title=title, at=before)
            actions.go_to("chapter", book=book.slug, chapter=at, view="edit")

        fields.dialog_footer("Add and write", fields.then_clear(insert))

    actions.open_dialog(f"A new chapter {number}", body)
