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
                for label, act in (
                    ("Import it", document_files.import_hand_edit),
                    ("Set it aside", document_files.set_hand_edit_aside),
                ):
                    action = partial(act, workspace, series.slug, edit.document)
                    actions.button(label, action, key=f"{label}-{edit.document}")
    with layout.row():
        chosen = st.pills(
            "Document",
            list(Document),
            default=Document.BIBLE,
            required=True,
            format_func=str.capitalize,
            label_visibility="collapsed",
        )
        actions.button("Add a section", partial(_edit, series, chosen, None), icon="add")
    if not (sections := documents.list_sections(workspace, series.slug, chosen)):
        text.empty_state("It is empty", "Sections reach Arthur when they bear on a chapter.")
        if chosen is not Document.WORLD:
            actions.button(
                "Add the starters",
                partial(documents.add_starters, workspace, series.id, book.language),
            )
    for _, section in sections:
        with layout.card(f"section-{section.section_id}"):
            with layout.row():
                text.name(
                    section.heading,
                    f"By {_AUTHORS[section.by]}",
                    "In every prompt" * section.always,
                )
                history = partial(
                    actions.open_dialog,
                    section.heading,
                    partial(_history, series, chosen, section),
                    "large",
                )
                actions.button("History", history, key=f"history-{section.id}", type="tertiary")
                actions.button(
                    "Edit", partial(_edit, series, chosen, section), key=f"edit-{section.id}"
                )
            text.document(section.text)


def predicates_view() -> None:
    fields, stored = Form("predicates"), own_predicates(session.workspace())

    def save() -> None:
        save_own_predicates(session.workspace(), fields["table"])
        fields.clear()
        actions.toast("Saved.")

    fields.text_area("Your predicates", "table", stored, height=220)
    with layout.row():
        fields.save_button(save)
        fields.discard_button()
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
        words = fields.text_area(
            "Text; none deletes the section", "text", seen.text if seen else "", height=300
        )
        was_always = bool(seen and seen.always)
        always = st.toggle("In every prompt", was_always, **fields.kept("always", was_always))

        def save() -> None:
            documents.save_section(
                workspace, series.slug, document, seen, heading=heading, text=words, always=always
            )

        fields.dialog_buttons("Save", fields.then_clear(save))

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
                actions.run_from_dialog(
                    partial(save, heading=edit.heading, text=edit.text, always=edit.always)
                )
        text.diff(edit.text, present.text)
