"""The canon documents, section by section, and the table of predicates."""

from functools import partial

import streamlit as st

from inkreel.canon.predicates import SHIPPED
from inkreel.files import read_text
from inkreel.text.sections import join_sections
from models.tables import Book, Document, SectionEdit, Series
from operations.canon import document_files, documents
from operations.canon.claims import own_predicates, save_own_predicates
from ui.app.components import actions, layout, session, text
from ui.app.components.forms import Form

_AUTHORS = {"owner": "you", "file": "you, in the file", "arthur": "Arthur", "starter": "Inkreel"}


def documents_view(book: Book, series: Series) -> None:
    workspace = session.workspace()
    for edit in documents.hand_edits(workspace, series.slug):
        with layout.card(f"hand-edit-{edit.document}"):
            text.name(f"{edit.path.name} has been edited by hand", "It counts once it is imported.")
            text.diff(join_sections(edit.before), join_sections(edit.after))
            with layout.row():
                for label, operation in (
                    ("Import it", document_files.import_hand_edit),
                    ("Set it aside", document_files.set_hand_edit_aside),
                ):
                    action = partial(operation, workspace, series.slug, edit.document)
                    actions.button(label, action, key=f"{label}-{edit.document}")
    with layout.row():
        chosen = layout.pills("Document", Document, Document.BIBLE)
        actions.button("Add a section", partial(_edit, series, chosen, None), icon="add")
    if not (sections := documents.list_sections(workspace, series.slug, chosen)):
        text.empty("It is empty", "Sections reach Arthur when they bear on a chapter.")
        if chosen is not Document.WORLD:
            add = partial(documents.add_starters, workspace, series.id, book.language)
            actions.button("Add the starters", add)
    for _, section in sections:
        with layout.card(f"section-{section.section_id}"):
            with layout.row():
                always = "In every prompt" if section.always else ""
                text.name(section.heading, f"By {_AUTHORS[section.by]}", always)
                history, key = partial(_history, series, chosen, section), f"history-{section.id}"
                actions.dialog_button(
                    "History", section.heading, history, "large", key=key, type="tertiary"
                )
                edit_section = partial(_edit, series, chosen, section)
                actions.button("Edit", edit_section, key=f"edit-{section.id}")
            text.document(section.text)


def predicates_view() -> None:
    workspace = session.workspace()
    stored, save = own_predicates(workspace), partial(save_own_predicates, workspace)
    Form("predicates").text_editor("Your predicates", "table", stored, save, height=220)
    text.heading("Inkreel's own")
    st.code(read_text(SHIPPED), "toml", wrap_lines=True, height=480)


def _edit(series: Series, document: Document, section: SectionEdit | None) -> None:
    def form() -> None:
        workspace = session.workspace()
        if section:
            fields = Form("section", section.section_id)
            seen = documents.section_history(workspace, section.section_id)[0]
        else:
            fields, seen = Form("new-section", series.id, document), None
        heading = fields.text_input("Heading", "heading", seen.heading if seen else "")
        label = "Text; none deletes the section"
        body = fields.text_area(label, "text", seen.text if seen else "", height=300)
        was_always = bool(seen and seen.always)
        always = st.toggle("In every prompt", was_always, **fields.bind("always", was_always))

        def save() -> None:
            documents.save_section(
                workspace, series.slug, document, seen, heading=heading, text=body, always=always
            )

        fields.dialog_footer("Save", fields.then_clear(save))

    actions.open_dialog(section.heading if section else "A new section", form, "large")


def _history(series: Series, document: Document, present: SectionEdit) -> None:
    save = partial(documents.save_section, session.workspace(), series.slug, document, present)
    earlier = documents.section_history(session.workspace(), present.section_id)[1:]
    if not earlier:
        text.line("It has never been changed.")
    for edit in earlier:
        with layout.row():
            text.name(text.local_time(edit.created_at), f"By {_AUTHORS[edit.by]}")
            if st.button("Go back to this", key=f"back-{edit.id}"):
                restore = partial(save, heading=edit.heading, text=edit.text, always=edit.always)
                actions.run_from_dialog(restore)
        text.diff(edit.text, present.text)
