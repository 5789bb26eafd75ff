"""Cutting a vertical short: the scene, its first sentence, and the result."""

from textwrap import shorten

import streamlit as st

from operations.editions.shorts import Short, cut_short, foresee_short, openings_of
from operations.episodes.state import EpisodeState
from ui.app.components import actions, session, text
from ui.app.components.audit import audited


def short_maker(state: EpisodeState) -> Short | None:
    """Return the chosen short, once it has been cut."""
    if state.timeline is None or state.media_are_absent:
        text.note("A short can be cut once the scenes and a soundtrack are approved.")
        return None
    controls, player = st.columns([5, 2])
    with controls:
        titles = {target.scene.number: target.scene.title for target in state.scenes}
        number = st.selectbox("Scene", list(titles), format_func=lambda n: f"{n}. {titles[n]}")
        openings = dict(enumerate(openings_of(state, number), 1))
        sentence = st.selectbox(
            "Start with",
            list(openings),
            format_func=lambda n: f"{n}. {shorten(openings[n], 110, placeholder='…')}",
        )
        if sentence is None:
            return None
        short = foresee_short(state, number, sentence)
        text.line(short.text)
        text.note(f"{short.seconds:.0f} seconds, upright, with captions.")
        if not short.is_cut and session.can_generate():
            _offer_to_cut(state, short)
    if not short.is_cut:
        return None
    with player:
        st.video(short.video, alt=short.title)
    name = f"{state.book.slug}-episode-{state.chapter.number}-short-{number}.mp4"
    controls.download_button(
        "Download the short",
        short.video.read_bytes,
        name,
        "video/mp4",
        icon=":material/download:",
        on_click="ignore",
    )
    return short


def _offer_to_cut(state: EpisodeState, short: Short) -> None:
    if st.button("Cut the short", icon=":material/content_cut:"):
        with actions.showing_errors():
            with audited(), st.spinner("Cutting the short"):
                session.require_still_signed_in()
                cut_short(state.workspace, state.episode.id, short.scene, short.sentence)
            st.rerun()
