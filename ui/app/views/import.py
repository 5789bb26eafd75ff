"""Importing a manuscript, by way of a preview of its chapters."""

from functools import partial

import streamlit as st

from inkreel.text.quantities import counted
from models.queries.books import checked_title
from operations.books.books import list_books
from operations.books.uploaded_files import read_uploads
from ui.app.components import actions, layout, session, text
from ui.app.components.books.import_preview import PendingImport, chapter_list, left_out


def ask_for_files() -> None:
    fields = session.Fields("reading")

    def read() -> None:
        if uploads := session.take_uploads("manuscript"):
            language, encoding = (fields[name].strip() or None for name in ("language", "encoding"))
            manuscript, name = read_uploads(uploads, language=language, encoding=encoding)
            st.session_state["import"] = PendingImport(name, language is not None, manuscript)

    layout.header("Import", "Nothing is stored until you have seen the chapters.")
    with st.container(width=680):
        with layout.card("upload"):
            text.name("Your manuscript", "A revised one brings its book up to date.")
            key = session.uploader_key("manuscript")
            label = "Text, Markdown, DOCX or EPUB: one file, or a file for each chapter"
            if st.file_uploader(label, accept_multiple_files=True, key=key):
                actions.button("Show the chapters", read, type="primary")
        with st.expander("If it is read wrongly", type="compact"), layout.row():
            st.text_input("Language", placeholder="Such as en or cs", **fields.bind("language"))
            st.text_input("Encoding", placeholder="Such as windows-1250", **fields.bind("encoding"))


def preview(pending: PendingImport) -> None:
    manuscript, fields = pending.as_read, session.Fields("import")
    title = pending.steps[-1].title or manuscript.title
    titles = {s.book.slug: s.book.title for s in list_books(session.workspace(), archived=True)}

    def retitle() -> None:
        pending.change(title=checked_title(fields["title"]))

    def start_again() -> None:
        del st.session_state["import"]
        fields.clear()

    def store() -> None:
        imported = pending.store(book=fields["book"], series=fields["series"])
        start_again()
        actions.toast(f"Imported {counted(len(imported.numbers), 'chapter')}.")
        actions.go_to("book", book=imported.book)

    with layout.header(title, pending.name, manuscript.author, manuscript.language):
        actions.button("Undo", pending.steps.pop, icon="undo", disabled=len(pending.steps) == 1)
        actions.button("Start again", start_again)
        actions.button("Import", store, icon="check", type="primary")
    with layout.row():
        args = fields.bind("title", title)
        st.text_input("Title", title, on_change=actions.as_callback(retitle), **args)
        st.text_input("Series", placeholder=manuscript.series or "None", **fields.bind("series"))
        book = st.selectbox(
            "Book",
            list(titles),
            None,
            lambda slug: f"{titles[slug]} ({slug})" if slug in titles else slug,
            placeholder="Found by its text",
            accept_new_options=True,
            help="Choose a book to bring up to date, or type a short name for a new one.",
            **fields.bind("book"),
        )
    result = pending.store(book=book, dry_run=True)
    if result.is_new:
        outcome = "It becomes a new book"
    else:
        outcome = f"It brings up to date the book “{titles[result.book]}”"
    text.note(f"{outcome}, {result.book}.", counted(len(result.numbers), "chapter"))
    if result.repeated:
        with layout.row():
            text.line(f"{counted(result.repeated, 'earlier correction')} made again.")
            as_it_is = partial(pending.change, corrections=(), forget_earlier=True)
            actions.button("Read it as it is", as_it_is, type="tertiary")
    text.warnings([*manuscript.warnings, *result.warnings])
    left_out(result.manuscript.skipped)
    chapter_list(pending, result)


if "import" in st.session_state:
    preview(st.session_state["import"])
else:
    ask_for_files()
