"""The narration step: speak what the store lacks, and record each scene as it is finished."""

from dataclasses import asdict

from sqlmodel import Session, select

from inkreel.assets import AssetKind
from inkreel.errors import NotFound, ProviderError, QuotaSpent
from inkreel.narration.script import StoredPatches, usable_patches
from inkreel.narration.synthesis import SpeechLine, join_lines, recording_key
from inkreel.providers.registry import narrator_for
from models.tables import Recording, Scene
from operations.episodes.folders import lay_out
from operations.episodes.script import index_speech, lines_of
from operations.episodes.state import EpisodeState, SceneState, load_state
from operations.narration.speak import speaking
from operations.runs.context import RunContext


def narrate(ctx: RunContext) -> None:
    state = _without_lost_patches(ctx)
    index_speech(state).save()
    narrator = narrator_for(state.episode.providers["narrator"], ctx.provider_context)
    plans = [(s, lines_of(state, s.scene)) for s in state.scenes if not s.recording]
    lines = [line for _, planned in plans for line in planned]
    total, done = sum(len(line.text) for line in lines), 0
    with speaking(ctx, narrator, lines) as wait_for:
        for target, planned in plans:
            for line in planned:
                try:
                    wait_for(line)
                except QuotaSpent:
                    raise
                except (ProviderError, NotFound) as error:
                    number = target.scene.number
                    raise ProviderError(f"Scene {number} could not be narrated. {error}") from error
                ctx.progress(done := done + len(line.text), total)
            is_new = not ctx.workspace.assets.has(AssetKind.RECORDING, recording_key(planned))
            recording = record(state, target, planned, target.scene.patches)
            with ctx.workspace.db.write() as session:
                add_recording(session, recording)
                ctx.count(session, "narration", is_new)
    lay_out(ctx.workspace, ctx.episode_id)


def record(
    state: EpisodeState, target: SceneState, lines: list[SpeechLine], patches: StoredPatches
) -> Recording:
    """Join spoken lines into a file, and return its row, still unsaved."""
    scene, key, store = target.scene, recording_key(lines), state.workspace.assets
    narrator = narrator_for(state.episode.providers["narrator"])
    pieces = join_lines(lines, store, store.path(AssetKind.RECORDING, key))
    return Recording(
        episode_id=state.episode.id,
        recipe=state.narration_recipe(scene, patches),
        scene_id=scene.id,
        scene_number=scene.number,
        key=key,
        narrator=narrator.name,
        voice=target.voice,
        brief=scene.narrator_brief,
        take=scene.narration_take,
        credit=narrator.credit(target.voice),
        seconds=pieces[-1].end,
        pieces=[asdict(piece) for piece in pieces],
        patches=patches,
    )


def add_recording(session: Session, recording: Recording) -> None:
    same = select(Recording).filter_by(episode_id=recording.episode_id, recipe=recording.recipe)
    if lost_its_file := session.exec(same).first():
        session.delete(lost_its_file)
        session.flush()
    if not session.get(Scene, recording.scene_id):
        recording.scene_id = None
    session.add(recording)


def _without_lost_patches(ctx: RunContext) -> EpisodeState:
    with ctx.workspace.db.write() as session:
        state = load_state(ctx.workspace, session, ctx.episode_id)
        patched = [s.scene for s in state.scenes if s.scene.patches and not s.recording]
        for scene in patched:
            scene.patches = usable_patches(scene.patches, ctx.workspace.assets)
        session.flush()
        return load_state(ctx.workspace, session, ctx.episode_id) if patched else state
