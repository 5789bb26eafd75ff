"""The ten steps, and what the episode's run is doing."""

from functools import partial

import streamlit as st

from models.tables import RunState
from operations.episodes.damage import damage_of, describe_paid_damage, remake_damaged
from operations.episodes.estimates import estimate_episode
from operations.episodes.merge import restrictions_of
from operations.episodes.pipeline import PIPELINE, Stage, milestones
from operations.episodes.produce import (
    KEEPS_ITS_PROVIDERS,
    has_old_providers,
    start_episode,
    switch_providers,
)
from operations.episodes.state import MEDIA_ABSENT, EpisodeState
from operations.workflows.overview import AT_WORK, ListedEpisode
from ui.app.components import actions, layout, runs, session, text
from ui.app.components.episodes import edits


def view_for(state: EpisodeState) -> str:
    return (_next_stage(state) or PIPELINE[-1]).view


def ten_steps(state: EpisodeState) -> None:
    names, stage = milestones(), _next_stage(state)
    current = names.index(stage.milestones[0]) if stage else len(names)
    items = []
    for position, name in enumerate(names):
        mark = 'class="done"' if position < current else ""
        if position == current:
            mark = 'aria-current="step"'
        items.append(f"<li {mark}>{name}</li>")
    st.html(f'<ol class="steps" aria-label="The ten steps">{"".join(items)}</ol>')


def run_bar(listed: ListedEpisode) -> None:
    state, run = listed.state, listed.run
    text.warnings(restrictions_of(state))
    if state.media_are_absent:
        text.warnings([MEDIA_ABSENT])
        if not session.can_generate():
            return
    if session.can_generate() and (damage := describe_paid_damage(damage_of(state))):
        _offer_to_remake(state, damage)
        return
    if has_old_providers(state) and session.can_generate():
        _old_providers(state)
    if state.next is None:
        return
    shown_above = (*restrictions_of(state), KEEPS_ITS_PROVIDERS)
    if run:
        text.warnings(warning for warning in run.warnings if warning not in shown_above)
    text.note(estimate_episode(state).sentence)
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
                go_on = partial(edits.start, state.episode.id)
                actions.button("Continue", go_on, icon="play_arrow", type="primary")


def _offer_to_remake(state: EpisodeState, damage: str) -> None:
    def remake() -> None:
        remake_damaged(state.workspace, state.episode.id)
        start_episode(state.workspace, session.runner(), state.episode.id)

    with layout.row_card("damage"):
        text.line(damage)
        ask = partial(actions.confirm, "Pay for it again?", [damage], "Go ahead", remake)
        actions.button("Make it again", ask, icon="build")


def _next_stage(state: EpisodeState) -> Stage | None:
    return None if state.is_finished else state.next_stage


def _old_providers(state: EpisodeState) -> None:
    change = partial(switch_providers, state.workspace, state.episode.id)
    with layout.row_card("providers"):
        providers = ", ".join(dict.fromkeys(state.episode.providers.values()))
        text.note(f"This episode keeps the providers that it began with: {providers}.")
        ask = partial(edits.propose, "Use today's providers?", state.episode.id, change)
        actions.button("Use today's providers", ask)
