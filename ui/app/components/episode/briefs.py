"""The inputs for what a scene's narration and picture are made from."""

import streamlit as st

from inkreel.video.effects import Effect
from models.tables import Scene
from operations.episodes.state import EpisodeState, SceneState
from ui.app.components import session, text
from ui.app.components.forms import Form
from ui.app.components.voices import voice_field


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
        return text.spelt_out(effect) + " (suggested)" * (effect is scene.suggested_effect)

    kept = fields.kept("effect", current)
    return st.selectbox("Effect", effects, effects.index(current), label, **kept)
