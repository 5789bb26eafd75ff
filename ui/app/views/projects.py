"""The studio's projects: one for each book that is being made into episodes."""

from functools import partial

import streamlit as st

from inkreel.text.quantities import counted
from models.tables import Book
from operations.books.books import list_books
from operations.episodes.gallery import picture_thumbnail
from operations.workflows.overview import list_projects
from ui.app.components import actions, layout, session, text


def choose_book(books: list[Book]) -> None:
    if not books:
        text.line("A project is made for a book, and there is none without one. Import another.")
        actions.dialog_footer("Import", partial(actions.go_to, "import"))
        return
    titles = {book.slug: f"{book.title} ({book.slug})" for book in books}
    open_project = partial(actions.go_to, "project", book=layout.select("For the book", titles))
    actions.dialog_footer("Choose its voice and style", open_project)


workspace = session.workspace()
projects = list_projects(workspace)
with layout.header("Studio"):
    if session.can_generate():
        taken = {listed.book.id for listed in projects}
        free = [listed.book for listed in list_books(workspace) if listed.book.id not in taken]
        form = partial(choose_book, free)
        actions.dialog_button("New project", "A new project", form, icon="add", type="primary")
if not projects:
    text.empty("No projects yet", "A project gives all the episodes of a book one voice and look.")
with st.grid(3, min_column_width=240):
    for listed in projects:
        with layout.card(f"link-project-{listed.book.id}"):
            small = picture_thumbnail(workspace, listed.picture) if listed.picture else None
            instead = "Its media are absent" if listed.picture else "No pictures yet"
            layout.picture(small, "", instead=instead)
            with layout.stacked():
                layout.link("project", listed.book.title, book=listed.book.slug)
                text.note(counted(listed.episodes, "episode"), listed.project.visual_style)
