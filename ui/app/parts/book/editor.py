"""Editing a chapter, and comparing its versions."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from models.books import ChapterRef
from models.tables import Chapter, ChapterVersion
from operations.chapters import restore_version
from operations.drafts import discard_draft, keep_draft, read_draft, save_draft
from ui.app.parts import actions, layout, session, text

_ORIGINS = {
    "import": "imported",
    "edit": "edited",
    "plan": "planned",
    "write": "written",
    "rewrite": "rewritten",
    "fix": "corrected",
}


def edit_view(chapter: Chapter, versions: Sequence[ChapterVersion]) -> None:
    """The workspace keeps the typing, so these inputs are always filled from there."""
    workspace, by_number = session.workspace(), {version.number: version for version in versions}
    working, draft = by_number[chapter.version], read_draft(workspace, chapter.id)
    edited = by_number.get(draft.version, working) if draft else working
    round_ = f"{chapter.id}-{edited.number}-{st.session_state.get('discarded', 0)}"
    keys = {"title": f"chapter-title-{round_}", "text": f"chapter-text-{round_}"}

    def typed() -> dict[str, str]:
        return {name: st.session_state[key] for name, key in keys.items()}

    def save() -> None:
        version = save_draft(workspace, working, **typed())
        is_new = version.number != working.number
        actions.tell(f"Saved as version {version.number}." if is_new else "Nothing has changed.")

    def discard() -> None:
        discard_draft(workspace, chapter.id)
        st.session_state["discarded"] = st.session_state.get("discarded", 0) + 1

    with st.container():  # a place of its own, so that the inputs stay put when it fills
        if draft and edited is not working:
            since = f"You began from version {edited.number}, and the chapter is now at version"
            text.warnings([f"{since} {working.number}. Saving puts your text in its place."])
            with st.expander(f"What saving would change in version {working.number}"):
                text.changes(working.text, draft.text)
    keep = actions.guarded(lambda: keep_draft(workspace, edited, **typed()))
    start = draft or edited
    with st.container(width=780):
        st.text_input("Title", start.title, key=keys["title"], on_change=keep, live=True)
        st.text_area("Text", start.text, height=440, key=keys["text"], on_change=keep)
        with layout.row():
            label = "Save as a new version" if edited is working else "Save mine anyway"
            actions.button(label, save, key=f"save-{working.id}", type="primary")
            said = ["What you have typed since the last saved version is lost."]
            ask = partial(actions.confirm, "Discard this edit?", said, "Discard", discard)
            actions.button("Discard", ask, disabled=draft is None)
            if draft:
                text.note("Your typing is kept, even if you leave.")
            else:
                text.note("*italics*", "**bold**", "* * * for a scene break")


def versions_view(slug: str, chapter: Chapter, versions: Sequence[ChapterVersion]) -> None:
    if len(versions) == 1:
        text.empty("One version so far", "Each saved edit and revised import adds another.")
        return
    by_number = {version.number: version for version in reversed(versions)}

    def label(number: int) -> str:
        version = by_number[number]
        roles = [
            _ORIGINS.get(version.origin, version.origin) + f" {text.moment(version.created_at)}"
        ]
        roles += ["locked"] * (number == chapter.locked_version)
        roles += ["working"] * (number == chapter.version)
        return f"Version {number}: {', '.join(roles)}"

    def restore(number: int) -> None:
        restore_version(session.workspace(), slug, ChapterRef(chapter.id, chapter.version), number)
        actions.tell(f"Version {number} is the working one again.")

    numbers = list(by_number)
    other = next(number for number in numbers if number != chapter.version)
    with layout.row(fields=True):
        old = by_number[st.selectbox("From", numbers, numbers.index(other), label)]
        new = by_number[st.selectbox("To", numbers, numbers.index(chapter.version), label)]
        go_back = partial(restore, old.number)
        actions.button(
            f"Go back to version {old.number}", go_back, disabled=old.number == chapter.version
        )
    if old.title != new.title:
        text.changes(old.title, new.title)
    text.changes(old.text, new.text)
