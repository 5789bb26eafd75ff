"""An episode's frame size, and whether its captions are burned in."""

from functools import partial

import streamlit as st

from inkreel.settings import FRAME_SIZES
from operations.episodes.produce import change_format
from operations.episodes.state import EpisodeState
from ui.app.components import actions, session
from ui.app.components.episode import edits


def format_button(state: EpisodeState) -> None:
    if session.can_generate():
        ask = partial(actions.open_dialog, "The video's format", partial(_choose, state))
        actions.button("Format", ask, icon="aspect_ratio")


def _choose(state: EpisodeState) -> None:
    present = state.video.width, state.video.height
    sizes = list(dict.fromkeys([*FRAME_SIZES.values(), present]))
    size = st.radio(
        "Frame size", sizes, sizes.index(present), format_func=lambda s: f"{s[0]} × {s[1]}"
    )
    burned = st.checkbox("Burn the captions into the picture", state.video.burned_captions)
    change = partial(change_format, state.workspace, state.episode.id, size, burned)
    actions.dialog_buttons(
        "Change", partial(edits.propose, "Change the format?", state.episode.id, change)
    )
