"""The final video: watching it, answering for it and taking it away."""

from functools import partial
from html import escape

import streamlit as st

from inkreel.gates import Part
from inkreel.settings import FRAME_SIZES
from models.tables import Decision, Gate
from operations.episodes.edited_files import edited_files, revert_edits
from operations.episodes.gates import Redo
from operations.episodes.merge import credits_of, store_episode
from operations.episodes.pipeline import Step
from operations.episodes.produce import change_format
from operations.episodes.state import EpisodeState, read_state
from operations.workflows.downloads import captions_of, episode_bundle, video_of
from ui.app.components import actions, layout, session, text
from ui.app.components.episodes import edits


def video_view(state: EpisodeState) -> None:
    if state.video_file is None and state.media_are_absent:
        text.empty_state("No video here", "What it is merged from is absent from this workspace.")
        return
    if state.video_file is None:
        text.empty_state(
            "No video yet", "It is merged once the scenes and a soundtrack are approved."
        )
        return
    with layout.slot():
        if question := edits.question_at(state, Gate.FINAL):
            advice = "Approving stores it with its captions, thumbnail and description."
            edits.gate_bar(question, "Is the video ready?", advice, "Approve the video")
    left, right = st.columns([5, 2])
    with left, st.container(key="final-video"):
        captions = captions_of(state).encode()
        st.video(state.video_file, subtitles={"Captions": captions}, alt=state.version.title)
        with layout.stacked():
            text.note(*credits_of(state))
            text.note(f"Stored in {state.folder}" if state.next is None else "")
    with right:
        _jumps(state)
        if question:
            ask = partial(
                actions.open_dialog, "Send a scene back", partial(_send_back, state, question)
            )
            actions.button("Send a scene back", ask, icon="undo", width="stretch")
        _downloads(state)
        _own_files(state)


def _jumps(state: EpisodeState) -> None:
    """The page's script moves the player, so a jump does not load the video again."""
    assert state.timeline
    jumps = [
        f'<button class="jump" data-seek="{start:.3f}"><time>{text.duration(start)}</time>'
        f"<span>{escape(target.scene.title)}</span></button>"
        for (start, _), target in zip(state.timeline.scene_times(), state.scenes, strict=True)
    ]
    with layout.row_card("jumps"):
        st.html(f'<nav aria-label="Scenes">{"".join(jumps)}</nav>')


def _send_back(state: EpisodeState, question: Decision) -> None:
    titles = {target.scene.number: target.scene.title for target in state.scenes}
    number = st.selectbox("Scene", list(titles), format_func=lambda n: f"{n}. {titles[n]}")
    ways = {
        "Its narration": (Part.NARRATION,),
        "Its picture": (Part.PICTURE,),
        "Both": (Part.NARRATION, Part.PICTURE),
    }
    redo = Redo(scenes=(number,), parts=ways[st.radio("Make again", list(ways))])
    actions.dialog_buttons(
        "Send back", partial(edits.reject, f"Send scene {number} back?", question, redo)
    )


def _own_files(state: EpisodeState) -> None:
    if not (names := ", ".join(path.name for path in edited_files(state))):
        return

    def revert() -> None:
        revert_edits(state.workspace, state.episode.id)
        if read_state(state.workspace, state.episode.id).next is Step.STORE:
            store_episode(state.workspace, state.episode.id)
        actions.toast("The generated files are in use.")

    text.note(f"In use as you have edited it: {names}.")
    if session.can_generate():
        kept = [f"Your {names} will stay in the stored folder, under another name."]
        ask = partial(actions.confirm, "Use the generated files?", kept, "Use them", revert)
        actions.button("Use the generated files", ask, icon="undo", width="stretch")


def _downloads(state: EpisodeState) -> None:
    name = f"{state.book.slug}-episode-{state.chapter.number}"
    download = partial(
        st.download_button, icon=":material/download:", on_click="ignore", width="stretch"
    )
    if state.next is None:
        bundle = partial(episode_bundle, state.workspace, state.episode.id)
        download("Download everything", bundle, f"{name}.zip", "application/zip", type="primary")
    download("Download the video", partial(video_of, state), f"{name}.mp4", "video/mp4")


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
