"""The pronunciation list of a book's series."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from models.tables import Book
from operations.episodes.previews import estimate_sample, pronunciation_sample
from operations.episodes.pronunciations import (
    Impacts,
    describe_impacts,
    remove_pronunciation,
    set_pronunciation,
)
from operations.narration.pronunciations import list_pronunciations, spoken_texts
from ui.app.components import actions, layout, session, text
from ui.app.components.audit import audited
from ui.app.components.forms import Form


def pronunciation_list(book: Book, narrator: str) -> None:
    workspace, fields = session.workspace(), Form("pronunciation", book.id)

    def propose(title: str, edit: Callable[..., Impacts], *, uses_typing: bool = False) -> None:
        def apply() -> None:
            edit(pay_again=True)
            if uses_typing:
                fields.clear()
            actions.toast("Saved.")

        actions.propose(title, describe_impacts(edit(preview=True)), apply)

    def add() -> None:
        edit = partial(set_pronunciation, workspace, book.slug, fields["written"], fields["spoken"])
        propose("Say it this way?", edit, uses_typing=True)

    text.name("Pronunciations", "For the whole series. Captions keep the written form.")
    to_hear = None
    with layout.listing():
        for written, spoken in list_pronunciations(workspace, book.slug).items():
            with layout.row():
                text.line(f"{written} → {spoken}")
                if st.button("Hear", key=f"hear-{written}", icon=":material/play_arrow:"):
                    to_hear = written, spoken
                remove = partial(remove_pronunciation, workspace, book.slug, written)
                ask = partial(propose, "Remove this pronunciation?", remove)
                actions.button("Remove", ask, key=f"unsay-{written}", type="tertiary")
    with layout.row(fields=True):
        written = fields.text_input("Written", "written", placeholder="Siobhan")
        spoken = fields.text_input("Spoken", "spoken", placeholder="Shiv-awn")
        if st.button("Hear it", icon=":material/play_arrow:"):
            to_hear = written, spoken
        actions.button("Add", add, key="add-pronunciation")
    text.note("Novák* stands for any ending.", estimate_sample(workspace, narrator).sentence)
    if to_hear:
        written, spoken = to_hear
        with actions.showing_errors(), st.spinner("Reading"):
            with audited():
                words, file = pronunciation_sample(workspace, book.slug, written, spoken or None)
            text.note(words)
            st.audio(file, "audio/flac", autoplay=True)
    _try_a_text(book)


def _try_a_text(book: Book) -> None:
    args = session.Fields("spoken", book.id).bind("text")
    label = "See what Piper would be given"
    if typed := st.text_input(label, placeholder="Any sentence, then Enter", **args):
        with actions.showing_errors():
            (spoken,) = spoken_texts(session.workspace(), [typed], book=book.slug).texts
            text.line(spoken or "There is nothing to say in it.")
