"""The ten steps, and what the episode's run is doing."""

import streamlit as st

from models.tables import Gate, RunState
from operations.episodes.producing import start_episode
from operations.episodes.state import EpisodeState
from operations.episodes.steps import Step
from operations.overview import AT_WORK, ShownEpisode
from ui.app.parts import actions, layout, runs, session, text

_STEPS = (
    *("Pick", "Segment", "Narrate", "Pictures", "Effects"),
    *("Soundtrack", "Merge", "Review", "Approve", "Store"),
)
# For whatever comes next: the step that it belongs to, and the view that shows it.
_PLACES: dict[Step | Gate | None, tuple[int, str]] = {
    Step.SEGMENT: (2, "Cuts"),
    Gate.SEGMENTATION: (2, "Cuts"),
    Step.NARRATE: (3, "Scenes"),
    Step.PAINT: (4, "Scenes"),
    Step.EFFECTS: (5, "Scenes"),
    Gate.SCENES: (5, "Scenes"),
    Step.COMPOSE: (6, "Soundtrack"),
    Gate.SOUNDTRACK: (6, "Soundtrack"),
    Step.MERGE: (7, "Video"),
    Gate.FINAL: (8, "Video"),
    Step.STORE: (10, "Video"),
    None: (11, "Video"),
}


def view_for(state: EpisodeState) -> str:
    return _PLACES[state.next][1]


def ten_steps(state: EpisodeState) -> None:
    current, steps = _PLACES[state.next][0], []
    for number, name in enumerate(_STEPS, 1):
        mark = 'class="done"' if number < current else 'aria-current="step"' * (number == current)
        steps.append(f"<li {mark}>{name}</li>")
    st.html(f'<ol class="steps" aria-label="The ten steps">{"".join(steps)}</ol>')


def run_bar(shown: ShownEpisode) -> None:
    state, run = shown.state, shown.run
    if state.next is None:
        return
    text.warnings(run.warnings if run else [])
    if state.question:
        return
    with layout.row_card("run"):
        if run and run.state is RunState.FAILED:
            runs.failure(run)
        elif run and run.state in (*AT_WORK, RunState.WAITING):
            runs.progress(run)
            runs.prefect_link(run)
            runs.cancel_button(run)
        else:
            text.line("Nothing is working on this episode. What has been made is kept.")
            if session.can_generate():
                actions.button(
                    "Continue",
                    lambda: start_episode(state.workspace, session.runner(), state.episode.id),
                    icon="play_arrow",
                    type="primary",
                )
