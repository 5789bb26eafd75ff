"""The picture library, to look through, choose from and remove from."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from models.tables import Picture
from operations.books.uploaded_files import UploadedFile, on_disk
from operations.episodes.gallery import list_pictures, picture_thumbnail
from operations.episodes.own_pictures import add_picture
from operations.episodes.picture_library import remove_picture
from ui.app.components import actions, layout, session, text

_PAGE_SIZE = 12


def add_to_library(upload: UploadedFile) -> Picture:
    with on_disk(upload) as path:
        return add_picture(session.workspace(), path, name=upload.name)


def gallery(choose: Callable[[Picture], None] | None = None) -> None:
    """Show the library. In a dialog, give `choose`: each picture gets a button that calls it."""
    workspace = session.workspace()
    with layout.row():
        words = st.text_input(
            "Find a picture",
            key="picture-words",
            placeholder="Words of its description",
            icon=":material/search:",
            label_visibility="collapsed",
            live=True,
        )
        own = st.toggle("Only my own", key="picture-own")
    pictures = list_pictures(workspace, words=words, own=own)
    if not pictures and (words or own):
        text.empty("No such picture", "Try other words, or look through them all.")
    elif not pictures:
        text.empty("No pictures yet", "Those painted for episodes gather here, with your own.")
    shown = layout.paginate(pictures, _PAGE_SIZE, "pictures", in_address=choose is None)
    chosen = None
    with st.grid(4, min_column_width=170):
        for picture in shown:
            with st.container(gap="xsmall"):
                small = picture_thumbnail(workspace, picture)
                layout.picture(small, picture.description, instead="Its file is absent")
                if choose and small and _choose_button(picture):
                    chosen = picture
                text.note("Yours" if picture.original_key else "", picture.description, short=True)
                if not choose and session.can_generate():
                    ask, key = partial(_ask_to_remove, picture), f"remove-{picture.id}"
                    actions.button("Remove", ask, icon="delete", key=key, type="tertiary")
    if choose and chosen:
        actions.run_from_dialog(partial(choose, chosen))


def _choose_button(picture: Picture) -> bool:
    return st.button("Choose", key=f"choose-{picture.id}", size="medium", width="stretch")


def _ask_to_remove(picture: Picture) -> None:
    def remove() -> None:
        remove_picture(session.workspace(), picture.id, pay_again=True)
        actions.toast("Removed.")

    consequences = remove_picture(session.workspace(), picture.id, preview=True)
    actions.confirm("Remove this picture?", consequences, "Delete it", remove)
