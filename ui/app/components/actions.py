"""Buttons and dialogs: the question before an action, and the toast or error after it.

Actions run as callbacks. A callback is the one made when the page was drawn, so it acts on the
revisions that the author saw, and the operation refuses it if they have changed since.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import streamlit as st

from inkreel.errors import CostNotAccepted, InkreelError
from inkreel.native_libraries import explain_load_failures
from operations.books.uploaded_files import UploadedFile
from operations.providers.estimates import Estimate
from ui.app.components import layout, session, text
from ui.app.components.audit import audited
from ui.app.components.remedies import for_the_app

Action = Callable[[], object]
Width = Literal["small", "medium", "large"]
ERROR_TITLE = "That could not be done"


@dataclass(frozen=True)
class _Dialog:
    title: str
    body: Action
    width: Width


@contextmanager
def showing_errors() -> Iterator[None]:
    """Show an error in place of the rest of a block."""
    try:
        with explain_load_failures():
            yield
    except InkreelError as error:
        text.error_box(str(error))


def as_callback(action: Action) -> Callable[[], None]:
    """Make a callback of an action. Its error is shown in a dialog."""

    def callback() -> None:
        try:
            _run(action)
        except InkreelError as error:
            open_dialog(ERROR_TITLE, partial(_error_dialog, str(error)))

    return callback


def button(label: str, action: Action, *, icon: str = "", **options: Any) -> None:
    st.button(label, on_click=as_callback(action), icon=layout.material_icon(icon), **options)


def dialog_button(
    label: str, title: str, body: Action, width: Width = "small", /, **options: Any
) -> None:
    """Show a button that opens a dialog."""
    button(label, partial(open_dialog, title, body, width), **options)


def menu(label: str, choices: dict[str, Action], *, key: str, **options: Any) -> None:
    chosen = as_callback(lambda: choices[st.session_state[key]]())
    st.menu_button(label, list(choices), key=key, on_click=chosen, **options)


def uploader(label: str, name: str, use: Callable[[UploadedFile], object]) -> None:
    """Show an uploader of one file, which is used as soon as it arrives."""

    def use_upload() -> None:
        for upload in session.take_uploads(name):
            use(upload)

    st.file_uploader(label, key=session.uploader_key(name), on_change=as_callback(use_upload))


def after_drawing(action: Action) -> None:
    """Defer an action until the page has been drawn once more."""
    st.session_state["deferred"] = action


def toast(message: str) -> None:
    st.session_state["toast"] = message


def go_to(page: str, **address: object) -> None:
    st.session_state["destination"] = page, {name: str(value) for name, value in address.items()}


def open_dialog(title: str, body: Action, width: Width = "small") -> None:
    """Open a dialog that stays open, however often the page behind it is drawn."""
    st.session_state["dialog"] = _Dialog(title, body, width)


def is_dialog_open() -> bool:
    return "dialog" in st.session_state


def close_dialog() -> None:
    st.session_state.pop("dialog", None)


def dialog_footer(
    label: str, action: Action, *, key: str = "dialog-confirm", discard: Action | None = None
) -> None:
    """Show a dialog's buttons. If the action is refused, the dialog stays and says why."""
    with st.container(horizontal=True, horizontal_alignment="right"):
        with st.container():  # a place of its own, so that the other buttons stay put
            discarded = discard and st.button("Discard my typing", type="tertiary")
        cancelled = st.button("Cancel", key="dialog-cancel")
        confirmed = st.button(label, key=key, type="primary")
    if confirmed:
        run_from_dialog(action)
    elif discard and discarded:
        run_from_dialog(discard)
    elif cancelled:
        run_from_dialog(close_dialog)


def run_from_dialog(action: Action) -> None:
    """Run an action and close the dialog, or show the action's error in it."""
    shown = st.session_state.get("dialog")
    with showing_errors():
        _run(action)
        if st.session_state.get("dialog") is shown:  # else the action has opened another
            close_dialog()
        st.rerun()


def confirm(title: str, sentences: Sequence[str], label: str, action: Action) -> None:
    def body() -> None:
        for sentence in sentences:
            text.line(sentence)
        dialog_footer(label, action)

    open_dialog(title, body)


def propose(title: str, stale: Sequence[str], action: Action) -> None:
    """Ask first if an edit makes anything stale, and else just make it."""
    if stale:
        confirm(title, stale, "Apply", action)
    else:
        action()


def confirm_cost(title: str, cost: Estimate, start: Action) -> None:
    """Ask first if the work costs anything, and else just start it."""
    if cost.sentence:
        confirm(title, [cost.sentence], "Go ahead", start)
    else:
        start()


def ask_to_pay_again(start: Callable[..., object]) -> None:
    """Call `start`. If it refuses a cost, ask, and call it with `pay_again`."""
    try:
        start(pay_again=False)
    except CostNotAccepted as refusal:
        agree = partial(start, pay_again=True)
        confirm("Pay for it again?", [refusal.consequences], "Go ahead", agree)


def enter_page(page: str) -> None:
    """Note which page is open. Call it before drawing, which a quick click can cut short."""
    if st.session_state.get("page", page) != page:  # the browser's Back leaves a dialog too
        close_dialog()
        layout.release_view()
    st.session_state["page"] = page


def show_pending(page: str) -> None:
    """After a page is drawn, do what actions left for then: go elsewhere, toast, open a dialog."""
    if deferred := st.session_state.pop("deferred", None):
        as_callback(deferred)()
        st.rerun()
    st.session_state["last-page"] = page
    if destination := st.session_state.pop("destination", None):
        st.switch_page(layout.script_of(destination[0]), query_params=destination[1])
    if message := st.session_state.pop("toast", None):
        st.toast(text.literal(for_the_app(message)), icon=":material/check:")
    if dialog := st.session_state.get("dialog"):

        @st.dialog(text.literal(dialog.title), width=dialog.width, on_dismiss=close_dialog)
        def show() -> None:
            with showing_errors():
                session.require_still_signed_in()
                dialog.body()

        show()


def close_button() -> None:
    if st.button("Close", key="dialog-cancel"):
        run_from_dialog(close_dialog)


def _run(action: Action) -> None:
    with audited(), explain_load_failures():
        session.require_still_signed_in()
        action()


def _error_dialog(message: str) -> None:
    text.line(message)
    close_button()
