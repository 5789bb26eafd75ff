"""Choosing a voice."""

from typing import Any

import streamlit as st

from operations.episodes.previews import voices_for
from ui.app.components import session

_HELP = "For Piper, you can type another voice's id, or the path of a voice's .onnx file."


def voice_field(narrator: str, language: str, current: str, **kept: Any) -> str:
    voices = voices_for(session.workspace(), narrator, language)
    voices = voices if current in voices else [current, *voices]
    return st.selectbox(
        "Voice", voices, voices.index(current), accept_new_options=True, help=_HELP, **kept
    )
