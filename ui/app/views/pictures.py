"""The picture library, from which any scene of any book can take one."""

import streamlit as st

from ui.app.parts import actions, layout, session, text
from ui.app.parts.gallery import add_to_library, gallery


def add_uploads() -> None:
    uploads = session.take_uploads("library")
    for upload in uploads:
        add_to_library(upload)
    actions.tell(f"Added {text.counted(len(uploads), 'picture')}.")


def ask_for_pictures() -> None:
    label, key = "PNG, JPEG, WebP, AVIF, TIFF, GIF or BMP", session.uploader_key("library")
    st.file_uploader(label, accept_multiple_files=True, key=key)
    actions.dialog_buttons("Add", add_uploads)


with layout.header("Pictures", "Any scene of any book can take one of these."):
    if session.can_generate():
        actions.button(
            "Add your own",
            lambda: actions.open_dialog("Add pictures", ask_for_pictures),
            icon="add",
            type="primary",
        )
gallery()
