"""Making an edit or giving an answer, and letting the episode go on from it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from models.tables import Decision, Gate, RunState, Scene
from operations.episodes import gates
from operations.episodes.edits import Impact, agree_to_redo
from operations.episodes.produce import start_episode
from operations.episodes.projects import foreign_voices
from operations.episodes.scene_edits import SceneEdit, SceneRef, edit_scene
from operations.episodes.state import EpisodeState, read_state
from operations.providers.voice_files import resolve_voice
from operations.workflows.overview import show_episodes
from ui.app.components import actions, layout, session, text
from ui.app.components.actions import ask_to_pay_again


def propose(
    title: str,
    episode_id: int,
    edit: Callable[..., Impact | list[str]],
    fields: session.Fields | None = None,
    warnings: Sequence[str] = (),
) -> None:
    """`edit` is an operation that lacks only its `preview` and `pay_again`."""

    def apply() -> None:
        edit(pay_again=True)  # whatever costs money has been asked about
        _go_on(episode_id, even_if_cancelled=False)
        if fields:
            fields.clear()
        actions.toast("Changed.")

    foreseen = edit(preview=True)
    if isinstance(foreseen, list):
        actions.propose(title, foreseen, apply)
    elif foreseen.changed:
        actions.propose(title, [*warnings, *foreseen.sentences()], apply)
    else:
        if fields:
            fields.clear()
        actions.toast("Nothing has changed.")


def change_scene(
    title: str, scene: Scene, edit: SceneEdit, fields: session.Fields | None = None
) -> None:
    workspace = session.workspace()
    voices = [resolve_voice(workspace, edit.voice)] if edit.voice else []
    state = read_state(workspace, scene.episode_id)
    foreign = foreign_voices(state.episode.providers["narrator"], voices, state.book.language)
    change = partial(edit_scene, workspace, SceneRef.of(scene), replace(edit, foreign_voice=True))
    propose(title, scene.episode_id, change, fields, foreign)


def question_at(state: EpisodeState, gate: Gate) -> Decision | None:
    """Return the question that waits at this gate, if the author can answer it here."""
    question = state.question
    return question if question and question.gate is gate and session.can_generate() else None


def approve(question: Decision, take: int | None = None) -> None:
    episode_id, revision = question.episode_id, question.revision
    gates.approve(session.workspace(), episode_id, question.gate, revision=revision, take=take)
    _go_on(episode_id, even_if_cancelled=True)
    st.query_params.pop("view", None)  # the page follows the episode to its next gate
    actions.toast("Approved.")


def reject(
    title: str, question: Decision, redo: gates.Redo, fields: session.Fields | None = None
) -> None:
    asked = session.workspace(), question.episode_id, question.gate, redo
    propose(
        title,
        question.episode_id,
        partial(gates.reject, *asked, revision=question.revision),
        fields,
    )


def start(episode_id: int) -> None:
    """Set the episode going, after a question if that pays again for what nobody has agreed to."""
    workspace = session.workspace()

    def go(*, pay_again: bool) -> None:
        agree_to_redo(workspace, [episode_id], pay_again)
        start_episode(workspace, session.runner(), episode_id)

    ask_to_pay_again(go)


def gate_bar(question: Decision, ask: str, advice: str, approval: str = "") -> None:
    key = f"gate-{question.gate}"
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=key):
        with layout.stacked():
            text.name(ask, advice)
        if approval:
            key = f"approve-{question.id}"
            actions.button(
                approval, partial(approve, question), icon="check", key=key, type="primary"
            )


def _go_on(episode_id: int, *, even_if_cancelled: bool) -> None:
    layout.release_view()
    workspace = session.workspace()
    (shown,) = show_episodes(workspace, [episode_id])
    state = shown.run.state if shown.run else None
    was_cancelled = state in (RunState.CANCELLING, RunState.CANCELLED)
    if state is RunState.RUNNING or (was_cancelled and not even_if_cancelled):
        return
    if session.stack():
        start(episode_id)
