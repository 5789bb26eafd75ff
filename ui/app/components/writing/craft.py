"""Editing the craft layers and the banned phrases."""

from functools import partial

import streamlit as st

from models.tables import Book, RunKind
from operations.lint import phrases
from operations.writing.craft import read_craft, save_craft
from operations.writing.phrase_review import estimate_review, start_review
from ui.app.components import actions, layout, runs, session, text
from ui.app.components.forms import Form

_PHRASES = "phrases"
_REVIEWS_SHOWN = 5


def craft_view(book: Book) -> None:
    workspace = session.workspace()
    files = {str(file.layer): file for file in read_craft(workspace, book.slug)}
    choices = [*reversed(files), _PHRASES]
    chosen = layout.pills("Layer", choices, "book", label_visibility="visible")
    if chosen == _PHRASES:
        _phrases(book)
        return
    file, fields = files[chosen], Form("craft", book.id, chosen)
    save = partial(save_craft, workspace, book.slug, file)
    with fields.text_editor("Guide", "text", file.text, save, height=420):
        path = file.path.relative_to(workspace.home).as_posix()
        text.note(path, "A note that you reword is yours")


def _phrases(book: Book) -> None:
    workspace, fields = session.workspace(), Form("phrases", book.language)
    stored = phrases.own_text(workspace, book.language)

    def save(typed: str) -> None:
        phrases.save_own_text(workspace, book.language, typed, stored)

    def refresh() -> None:
        start = partial(start_review, workspace, session.runner())
        actions.confirm_cost("Review the phrases?", estimate_review(workspace), start)

    with fields.text_editor("Your banned phrases", "text", stored, save, height=240):
        actions.button("Refresh style guidelines", refresh, icon="autorenew")
    runs.show_runs(None, (RunKind.STYLE,))
    if reviews := phrases.reviews(workspace, book.language)[::-1][:_REVIEWS_SHOWN]:
        rows = [(text.local_time(r.at), "; ".join(r.added), "; ".join(r.removed)) for r in reviews]
        text.table(("Reviewed", "Added", "Removed"), rows)
    banned = phrases.phrases(workspace, book.language)
    with st.expander(f"All {len(banned)} that are banned", type="compact"):
        text.note(*banned)
