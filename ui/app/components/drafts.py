"""Unsaved typing: one tab's draft of a field, and the drafts that all tabs keep on disk."""

import secrets
from dataclasses import dataclass, field
from functools import partial

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from operations.books.drafts import Draft, discard_draft, list_drafts, locate_draft, save_draft
from ui.app.components import actions, layout, session, text

_PAGE_SIZE = 5
_writers: dict[str, str] = {}
"""The Streamlit session that writes each draft, by the draft's id."""


@dataclass
class FieldDraft:
    name: str
    label: str
    stored: str
    """What was saved when the field was last drawn."""
    base: str
    """What was saved when the typing began."""
    text: str
    address: dict[str, str]
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def key(self) -> str:
        """The widget's key, which stays while the author types, whatever is saved elsewhere."""
        return f"typing-{self.id}"

    @property
    def is_unsaved(self) -> bool:
        return self.text not in (self.base, self.stored)

    @property
    def is_in_conflict(self) -> bool:
        return self.is_unsaved and self.base != self.stored

    def save(self) -> None:
        """Write what the browser has sent to disk, or delete the draft if nothing is unsaved."""
        self.text = st.session_state.get(self.key, self.text)
        if self.is_unsaved:
            _writers[self.id] = _session_id()
            draft = Draft(self.name, self.id, self.base, self.text, self.label, self.address)
            save_draft(session.workspace(), draft)
        else:
            _writers.pop(self.id, None)
            discard_draft(session.workspace(), self.name, self.id)

    def start_over(self, base: str, typed: str) -> None:
        """Leave the draft on disk to whoever wants it, and go on in a new widget."""
        _writers.pop(self.id, None)
        self.id, self.base, self.text = secrets.token_hex(8), base, typed

    def replace(self, base: str, typed: str) -> None:
        earlier = self.id
        self.start_over(base, typed)
        self.save()
        discard_draft(session.workspace(), self.name, earlier)

    def adopt(self, draft: Draft) -> None:
        self.start_over(draft.base, draft.text)
        self.save()
        if not is_open_elsewhere(draft):
            discard_draft(session.workspace(), draft.field, draft.id)

    def others(self) -> list[Draft]:
        drafts = list_drafts(session.workspace(), self.name)
        return [d for d in drafts if d.id != self.id and d.text not in (self.text, self.stored)]


def field_draft(name: str, label: str, stored: str) -> FieldDraft:
    """Return this tab's draft. A new tab adopts what a closed or reloaded one has left."""
    address = {**st.query_params, "page": st.session_state["page"]}
    shown, chapter_id = st.session_state.get("open-chapter", (None, 0))
    if shown == (address.get("book"), session.number_in_address("chapter", 0)):
        address["chapter_id"] = str(chapter_id)
    open_drafts: dict[str, FieldDraft] = st.session_state.setdefault("typing", {})
    if name not in open_drafts:
        open_drafts[name] = FieldDraft(name, label, stored, stored, stored, address)
        abandoned = [d for d in list_drafts(session.workspace(), name) if not is_open_elsewhere(d)]
        for draft in abandoned:
            if draft.text == stored:
                discard_draft(session.workspace(), name, draft.id)
        if newest := next((draft for draft in abandoned if draft.text != stored), None):
            open_drafts[name].adopt(newest)
    open_drafts[name].stored, open_drafts[name].address = stored, address
    return open_drafts[name]


def save_all() -> None:
    """Save this tab's drafts. A click can arrive with the last letters, and be handled first."""
    for own in st.session_state.get("typing", {}).values():
        own.save()


def is_open_elsewhere(draft: Draft) -> bool:
    writer = _writers.get(draft.id)
    if writer is None or _own_draft(draft):
        return False
    return runtime.get_instance().is_active_session(writer)


def discard_button(draft: Draft) -> None:
    """Offer to discard a draft, unless another open tab has it and would write it again."""

    def discard() -> None:
        discard_draft(session.workspace(), draft.field, draft.id)
        if own := _own_draft(draft):
            own.start_over(own.stored, own.stored)

    if not is_open_elsewhere(draft):
        lost = [f"“{text.excerpt(draft.text)}” is lost."]
        ask = partial(actions.confirm, "Discard this typing?", lost, "Discard", discard)
        actions.button("Discard it", ask, key=f"discard-{draft.field}-{draft.id}", type="tertiary")


def unsaved_list() -> None:
    """List all drafts, so that one is in reach even when its scene or section is gone."""
    if not (drafts := list_drafts(session.workspace())):
        return
    text.heading("Typed and not saved")
    for draft in layout.paginate(drafts, _PAGE_SIZE, "unsaved"):
        page, query, names = locate_draft(session.workspace(), draft)
        with layout.card(f"draft-{draft.field}-{draft.id}"):
            with layout.row():
                with layout.stacked():
                    label = text.literal(", ".join(names) or page.capitalize())
                    st.page_link(layout.script_of(page), label=label, query_params=query)
                    text.note(draft.label, page, query.get("view", ""))
                discard_button(draft)
            with st.expander(text.literal(text.excerpt(draft.text) or "Emptied"), type="compact"):
                st.code(draft.text, None, wrap_lines=True)


def _own_draft(draft: Draft) -> FieldDraft | None:
    own: FieldDraft | None = st.session_state.get("typing", {}).get(draft.field)
    return own if own and own.id == draft.id else None


def _session_id() -> str:
    context = get_script_run_ctx()
    assert context
    return context.session_id
