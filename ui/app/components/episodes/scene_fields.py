"""The inputs for what a scene's narration and picture are made from."""

from typing import Any

import streamlit as st

from inkreel.video.effects import Effect
from models.tables import Scene
from operations.episodes.previews import voices_for
from operations.episodes.state import EpisodeState, SceneState
from ui.app.components import session, text
from ui.app.components.forms import Form


def effect_of(state: EpisodeState, scene: Scene) -> Effect:
    return scene.effect or scene.chosen_effect or state.episode.effect or scene.suggested_effect


def narration_fields(state: EpisodeState, target: SceneState, fields: Form) -> None:
    brief, narrator = target.scene.narrator_brief, state.episode.providers["narrator"]
    fields.text_area("Narrator brief", "narrator_brief", brief, height="content")
    voice_field(narrator, state.book.language, target.voice, **fields.kept("voice", target.voice))


def picture_field(scene: Scene, fields: Form) -> None:
    described = scene.picture_description
    fields.text_area("Picture description", "picture_description", described, height="content")


def effect_field(state: EpisodeState, scene: Scene, fields: session.Fields) -> Effect:
    effects, current = list(Effect), effect_of(state, scene)

    def label(effect: Effect) -> str:
        return text.as_label(effect) + " (suggested)" * (effect is scene.suggested_effect)

    kept = fields.kept("effect", current)
    return st.selectbox("Effect", effects, effects.index(current), label, **kept)


_HELP = "For Piper, you can type another voice's id, or the path of a voice's .onnx file."


def voice_field(narrator: str, language: str, current: str, **kept: Any) -> str:
    voices = voices_for(session.workspace(), narrator, language)
    voices = voices if current in voices else [current, *voices]
    return st.selectbox(
        "Voice", voices, voices.index(current), accept_new_options=True, help=_HELP, **kept
    )
