"""The soundtrack's takes, side by side."""

from functools import partial

import streamlit as st

from inkreel.assets import AssetKind
from inkreel.gates import Gate
from inkreel.text.quantities import clock
from models.tables import Decision, SoundtrackTake
from operations.books.uploaded_files import UploadedFile, on_disk
from operations.episodes.edits import Impact
from operations.episodes.gates import Redo
from operations.episodes.previews import take_to_play, take_under_voice, waveform
from operations.episodes.soundtrack import TakeSettings, another_take, next_brief, use_own_music
from operations.episodes.state import EpisodeState
from ui.app.components import actions, layout, session, text
from ui.app.components.episodes import edits
from ui.app.components.forms import Form

_PAGE_SIZE = 6


def soundtrack_view(state: EpisodeState) -> None:
    with layout.slot():
        if question := edits.question_at(state, Gate.SOUNDTRACK):
            advice = "Approve one, or have another made with new settings."
            edits.gate_bar(question, "Which take shall it be?", advice)
        if not state.takes:
            text.empty("No takes yet", "The first is composed once the scenes are approved.")
        takes = layout.paginate(state.takes[::-1], _PAGE_SIZE, "takes")
    with st.grid(3 if len(state.takes) > 2 else 2, min_column_width=280):
        for take in reversed(takes):
            with layout.card(f"take-{take.number}"), actions.showing_errors():
                _take(state, take, question)
    if session.can_generate() and state.scenes:
        left, right = st.columns([2, 1])
        with left:
            _another_take(state, question)
        with right:
            _own_music(state)


def _take(state: EpisodeState, take: SoundtrackTake, question: Decision | None) -> None:
    settings = [f"{take.bpm} bpm", take.music_key or "", f"temperature {take.temperature}"]
    with layout.row():
        notes = settings if take.composer else ["Your own music"]
        text.name(f"Take {take.number}", *notes, clock(take.loop_seconds))
        if take is state.soundtrack:
            text.tag("Approved", "good")
    if not take.made:
        text.note("Not composed yet", take.prompt)
        return
    if not state.workspace.assets.has(AssetKind.MUSIC, take.key):
        text.note("Its file is absent", take.prompt)
        return
    levels = waveform(state.workspace, take)
    bars = "".join(f'<i style="height:{level:.0%}"></i>' for level in levels)
    st.html(f'<div class="wave" role="img" aria-label="Waveform">{bars}</div>')
    st.audio(take_to_play(state.workspace, take), alt=f"Take {take.number}")
    text.note(take.prompt)
    if not session.can_generate():
        return
    with layout.row():
        body = partial(_under_the_voice, state, take)
        hear = partial(actions.open_dialog, f"Take {take.number} under the voice", body)
        actions.button("Under the voice", hear, icon="record_voice_over", key=f"hear-{take.id}")
        if question:
            choose, key = partial(_approve, state, question, take), f"take-{question.id}-{take.id}"
            actions.button(f"Approve take {take.number}", choose, key=key, type="primary")


def _under_the_voice(state: EpisodeState, take: SoundtrackTake) -> None:
    with st.spinner("Mixing"):
        mix = take_under_voice(state, take)
    st.audio(mix, "audio/mp4", autoplay=True, alt="The take under the narration")
    text.note("The opening, mixed as it will be in the video.")


def _approve(state: EpisodeState, question: Decision, take: SoundtrackTake) -> None:
    approve = partial(edits.approve, question, take.number)
    if others := [str(other.number) for other in state.takes if other is not take]:
        noun = "Takes" if len(others) > 1 else "Take"
        lost = f"{noun} {', '.join(others)} will be deleted for good."
        actions.confirm(f"Approve take {take.number}?", [lost], "Approve and delete", approve)
    else:
        approve()


def _another_take(state: EpisodeState, question: Decision | None) -> None:
    brief, fields = next_brief(state), Form("take", state.episode.id)

    def request() -> None:
        settings, title = TakeSettings(**fields.changed()), "Make another take?"
        if question:
            edits.reject(title, question, Redo(take=settings), fields)
        else:
            edit = partial(another_take, state.workspace, state.episode.id, settings)
            edits.propose(title, state.episode.id, edit, fields)

    text.heading("Another take" if state.takes else "The first take")
    fields.text_area("Prompt", "prompt", brief.prompt, height="content")
    with layout.row():
        st.number_input("Tempo (bpm)", value=brief.bpm, **fields.bind("bpm", brief.bpm))
        fields.text_input("Key", "key", brief.key)
        args = fields.bind("seconds", brief.seconds)
        st.number_input("Loop (seconds)", value=brief.seconds, step=10, **args)
        args = fields.bind("temperature", brief.temperature)
        st.number_input("Temperature", value=float(brief.temperature), step=0.1, **args)
        if state.episode.providers["composer"] != "ambient":
            args = fields.bind("top_p", brief.top_p)
            st.number_input("Top-p", value=brief.top_p, step=0.05, **args)
    with layout.row():
        label = "Make another take" if state.takes else "Use these settings"
        actions.button(label, fields.checked(request), icon="music_note")
        fields.discard_button(type="tertiary")


def _own_music(state: EpisodeState) -> None:
    def add(upload: UploadedFile, **options: bool) -> Impact:
        with on_disk(upload) as path:
            return use_own_music(state.workspace, state.episode.id, path, **options)

    def use_upload(upload: UploadedFile) -> None:
        edits.propose("Add your music as a take?", state.episode.id, partial(add, upload))

    text.heading("Your own music")
    actions.uploader("WAV, FLAC, MP3, M4A or Ogg", "music", use_upload)
