"""Forms whose typing only the author discards, and whose saves replace nothing unseen."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from inkreel.errors import InkreelError
from inkreel.files import slugify
from inkreel.remedies import join_message
from inkreel.text.diff import merged
from operations.books.drafts import Draft
from ui.app.components import actions, drafts, layout, session, text
from ui.app.components.drafts import FieldDraft


class Form(session.Fields):
    """Fields with text among them, which is kept on disk. Name it by ids, which never move."""

    def __init__(self, *name: object) -> None:
        super().__init__(*name)
        self._typing: dict[str, FieldDraft] = {}

    def text_input(self, label: str, field: str, stored: str | None = "", **options: Any) -> str:
        return self._text(st.text_input, label, field, stored or "", **options)

    def text_area(self, label: str, field: str, stored: str = "", **options: Any) -> str:
        return self._text(st.text_area, label, field, stored, **options)

    def __getitem__(self, field: str) -> Any:
        if typing := self._typing.get(field):
            return st.session_state.get(typing.key, typing.text)
        return super().__getitem__(field)

    def changed(self) -> dict[str, Any]:
        typed = {name: self[name] for name, t in self._typing.items() if self[name] != t.stored}
        return super().changed() | typed

    def clear(self) -> None:
        super().clear()
        for typing in self._typing.values():
            typing.replace(typing.stored, typing.stored)

    def then_clear(self, action: actions.Action) -> actions.Action:
        def both() -> None:
            action()
            self.clear()

        return both

    def checked(self, save: actions.Action) -> actions.Action:
        """Return a button's action, which waits for the next drawing to read what is saved.

        It is refused if that is not what the author was shown, in a field that they typed in.
        """
        shown = [(typing, typing.stored) for typing in self._typing.values()]

        def check_and_save() -> None:
            if overtaken := [t for t, seen in shown if t.is_in_conflict and t.stored != seen]:
                actions.open_dialog(actions.ERROR_TITLE, partial(_refusal, overtaken), "large")
            else:
                save()

        return partial(actions.after_drawing, check_and_save)

    def save_button(self, save: actions.Action, label: str = "Save", **options: Any) -> None:
        options = {"key": f"save-{self._name}", "type": "primary", **options}
        label = "Save mine anyway" if self._is_in_conflict() else label
        actions.button(label, self.checked(save), **options)

    def discard_button(self, **options: Any) -> None:
        said = ["What you have typed here since the last save is lost."]
        ask = partial(actions.confirm, "Discard this edit?", said, "Discard", self.clear)
        key = f"discard-{self._name}"
        actions.button("Discard", ask, key=key, disabled=not self._is_unsaved(), **options)

    def dialog_buttons(self, label: str, action: actions.Action) -> None:
        """End a dialog that reads what is saved each time it is drawn. Closing keeps the typing."""
        # The key changes with the conflict, so a click from before it showed reaches no button.
        overtaken = [t.stored for t in self._typing.values() if t.is_in_conflict]
        actions.dialog_buttons(
            "Save mine anyway" if overtaken else label,
            action,
            key=f"dialog-confirm-{hash(tuple(overtaken))}" if overtaken else "dialog-confirm",
            discard=self.clear if self._is_unsaved() else None,
        )

    def _is_unsaved(self) -> bool:
        return any(typing.is_unsaved for typing in self._typing.values())

    def _is_in_conflict(self) -> bool:
        return any(typing.is_in_conflict for typing in self._typing.values())

    def _text(
        self, widget: Callable[..., Any], label: str, field: str, stored: str, **options: Any
    ) -> str:
        name = f"{slugify(self._name)}-{field}"
        typing = self._typing[field] = drafts.field_draft(name, label, stored)
        # The page's script knows a field by this key.
        place = st.container(
            key=f"typed-{name}", width=options.pop("width", "stretch"), gap="xsmall"
        )
        notices = []
        try:
            typing.keep()
        except InkreelError as error:
            notices.append(join_message("Your typing is only in this tab.", error))
        start = typing.text
        if not typing.is_unsaved:
            if typing.text != stored:  # set in place, since a new widget would lose the focus
                st.session_state[typing.key], start = stored, ""
            typing.base = typing.text = stored
        with place:
            widget(label, start, key=typing.key, on_change=partial(_keep_early, typing), **options)
            if typing.is_unsaved:
                st.html('<span class="unsaved">Not saved</span>')
            text.warnings(notices)
            if typing.is_in_conflict:
                _conflict(typing, has_lines=widget is st.text_area)
            _other_drafts(typing)
        return typing.text


def _keep_early(typing: FieldDraft) -> None:
    """The field may not be drawn again, as when its dialog closes. If it is, it shows the error."""
    with suppress(InkreelError):
        typing.keep()


def _conflict(typing: FieldDraft, *, has_lines: bool) -> None:
    text.warnings(["This was changed elsewhere as you typed. Saving puts yours in its place."])
    text.note("What is saved is struck out, and what you typed is marked.")
    text.diff(typing.stored, typing.text)
    if has_lines and merged(typing.base, typing.text, typing.stored) is not None:
        actions.button("Keep both", partial(_keep_both, typing), key=f"both-{typing.id}")


def _keep_both(typing: FieldDraft) -> None:
    typing.keep()  # the last letters may have come with the click
    if (both := merged(typing.base, typing.text, typing.stored)) is not None:
        typing.replace(typing.stored, both)


def _other_drafts(typing: FieldDraft) -> None:
    for draft in typing.others():
        whose = "Another open tab" if drafts.is_open_elsewhere(draft) else "An earlier visit"
        with st.expander(f"{whose} has other typing here", type="compact"):
            text.diff(typing.text, draft.text)
            with layout.row():
                use = partial(_use, typing, draft)
                actions.button("Use it here", use, key=f"use-{typing.name}-{draft.id}")
                drafts.discard_button(draft)


def _use(typing: FieldDraft, draft: Draft) -> None:
    typing.keep()
    typing.take_up(draft)


def _refusal(overtaken: list[FieldDraft]) -> None:
    text.line("This has been changed elsewhere, so yours was not saved. Your typing is kept.")
    for typing in overtaken:
        text.heading(typing.label)
        for column, (whose, words) in zip(
            st.columns(2), (("Saved", typing.stored), ("Yours", typing.text)), strict=True
        ):
            with column:
                text.note(whose)
                st.code(words, None, wrap_lines=True, height=300)
    actions.close_button()
