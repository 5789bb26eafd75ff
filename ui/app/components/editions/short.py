"""Cutting a vertical short: the scene, its first sentence, and the result."""

from textwrap import shorten

import streamlit as st

from operations.editions.shorts import Short, cut_short, describe_short, opening_sentences
from operations.episodes.state import EpisodeState
from ui.app.components import actions, layout, session, text
from ui.app.components.audit import audited
from ui.app.components.episodes.scene_fields import scene_picker


def short_maker(state: EpisodeState) -> Short | None:
    """Return the chosen short, once it has been cut."""
    if state.timeline is None or state.media_are_absent:
        text.note("A short can be cut once the scenes and a soundtrack are approved.")
        return None
    controls, player = st.columns([5, 2])
    with controls:
        number = scene_picker(state)
        openings = {
            index: f"{index}. {shorten(opening, 110, placeholder='…')}"
            for index, opening in enumerate(opening_sentences(state, number), 1)
        }
        if (sentence := layout.select("Start with", openings)) is None:
            return None
        short = describe_short(state, number, sentence)
        text.line(short.text)
        text.note(f"{short.seconds:.0f} seconds, upright, with captions.")
        if not short.is_cut and session.can_generate():
            _offer_to_cut(state, short)
    if not short.is_cut:
        return None
    with player:
        st.video(short.video, alt=short.title)
    name = f"{state.book.slug}-episode-{state.chapter.number}-short-{number}.mp4"
    with controls:
        read, icon = short.video.read_bytes, ":material/download:"
        layout.download_button("Download the short", read, name, "video/mp4", icon=icon)
    return short


def _offer_to_cut(state: EpisodeState, short: Short) -> None:
    if st.button("Cut the short", icon=":material/content_cut:"):
        with actions.showing_errors():
            with audited(), st.spinner("Cutting the short"):
                session.require_still_signed_in()
                cut_short(state.workspace, state.episode.id, short.scene, short.sentence)
            st.rerun()
