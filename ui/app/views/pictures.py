"""The picture library, from which any scene of any book can take one."""

from contextlib import ExitStack
from functools import partial

import streamlit as st

from inkreel.text.quantities import counted
from operations.books.uploaded_files import on_disk
from operations.episodes.picture_library import add_pictures
from ui.app.components import actions, layout, session, text
from ui.app.components.episodes.gallery import gallery


def add_uploads() -> None:
    with ExitStack() as stack:
        uploads = session.take_uploads("library")
        files = [(upload.name, stack.enter_context(on_disk(upload))) for upload in uploads]
        added = add_pictures(session.workspace(), files)
    actions.toast(f"Added {counted(len(added.pictures), 'picture')}.")
    if added.refusals:
        actions.open_dialog("Some could not be added", partial(show_refusals, added.refusals))


def show_refusals(refusals: list[str]) -> None:
    text.warnings(refusals)
    actions.close_button()


def ask_for_pictures() -> None:
    label, key = "PNG, JPEG, WebP, AVIF, TIFF, GIF or BMP", session.uploader_key("library")
    st.file_uploader(label, accept_multiple_files=True, key=key)
    actions.dialog_footer("Add", add_uploads)


with layout.header("Pictures", "Any scene of any book can take one of these."):
    if session.can_generate():
        actions.dialog_button(
            "Add your own", "Add pictures", ask_for_pictures, icon="add", type="primary"
        )
gallery()
