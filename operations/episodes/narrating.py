"""The narration step: speak what the store lacks, and record each scene as it is finished."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

from sqlmodel import select

from inkreel.assets import Kind
from inkreel.errors import NotFound, ProviderError, QuotaSpent
from inkreel.providers.registry import narrator_for
from inkreel.providers.roles import Narrator
from inkreel.studio.narration import Line, join_lines, plan_lines, recording_key, speak_line
from models.tables import Recording, Scene
from operations.episodes.folders import lay_out
from operations.episodes.state import EpisodeState, SceneState, read_state
from operations.job import Job


def narrate(job: Job) -> None:
    state = read_state(job.workspace, job.episode_id)
    narrator = narrator_for(state.episode.providers["narrator"], job.hookup)
    plans = [(s, _plan(state, s, narrator)) for s in state.scenes if not s.recording]
    lines = {line.key: line for _, planned in plans for line in planned}
    total, done = sum(len(line.text) for _, planned in plans for line in planned), 0
    pool = ThreadPoolExecutor(narrator.requests_at_once)
    faults: list[Exception] = []

    def speak(line: Line) -> None:
        try:
            if faults:  # what stopped one request would stop the rest, or be paid for again
                raise faults[0]
            speak_line(line, narrator, job.workspace.assets)
        except Exception as error:
            faults.append(error)
            raise

    try:
        spoken = {key: pool.submit(speak, line) for key, line in lines.items()}
        for scene_state, planned in plans:
            for line in planned:
                try:
                    spoken[line.key].result()
                except QuotaSpent:
                    raise
                except (ProviderError, NotFound) as error:
                    number = scene_state.scene.number
                    raise ProviderError(f"Scene {number} could not be narrated. {error}") from error
                job.progress(done := done + len(line.text), total)
            _record(job, scene_state, planned, narrator)
    finally:
        pool.shutdown(cancel_futures=True)
    lay_out(job.workspace, job.episode_id)


def _plan(state: EpisodeState, scene_state: SceneState, narrator: Narrator) -> list[Line]:
    scene = scene_state.scene
    return plan_lines(
        scene.text,
        scene_state.spoken_title,
        narrator,
        voice=scene_state.voice,
        language=state.book.language,
        brief=scene.narrator_brief,
        take=scene.narration_take,
    )


def _record(job: Job, scene_state: SceneState, lines: list[Line], narrator: Narrator) -> None:
    scene, key, store = scene_state.scene, recording_key(lines), job.workspace.assets
    is_new = not store.has(Kind.RECORDING, key)
    pieces = join_lines(lines, store, store.path(Kind.RECORDING, key))
    identity: dict[str, Any] = {
        "episode_id": job.episode_id,
        "recipe": scene_state.narration_recipe,
    }
    with job.workspace.db.write() as session:
        if lost_its_file := session.exec(select(Recording).filter_by(**identity)).first():
            session.delete(lost_its_file)
            session.flush()
        recording = Recording(
            **identity,
            scene_id=scene.id if session.get(Scene, scene.id) else None,
            scene_number=scene.number,
            key=key,
            narrator=narrator.name,
            voice=scene_state.voice,
            brief=scene.narrator_brief,
            take=scene.narration_take,
            credit=narrator.credit(scene_state.voice),
            seconds=pieces[-1].end,
            pieces=[asdict(piece) for piece in pieces],
        )
        session.add(recording)
        job.count(session, "narration", is_new)
