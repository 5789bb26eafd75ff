"""Choosing a voice."""

from typing import Any

import streamlit as st

from operations.previews import voices_for


def voice_field(narrator: str, language: str, current: str, **kept: Any) -> str:
    voices = voices_for(narrator, language)
    voices = voices if current in voices else [current, *voices]
    return st.selectbox("Voice", voices, voices.index(current), accept_new_options=True, **kept)
