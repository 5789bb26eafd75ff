"""The proof-listening step: hear each scene, and have what is flagged narrated again.

A retake is spoken before anything is saved. So a spent cap or a failing narrator leaves the scene
as it was, with its flags, and the episode goes on to its gate.
"""

from dataclasses import asdict, replace

import soundfile

from inkreel.assets import AssetKind
from inkreel.checks import Outcome
from inkreel.errors import Conflict, InvalidInput, NotFound, ProviderError
from inkreel.narration.pieces import Piece
from inkreel.narration.proof.check import listen
from inkreel.narration.proof.findings import Proof, is_measured
from inkreel.narration.proof.transcription import Transcriber
from inkreel.narration.script import StoredPatches
from inkreel.narration.synthesis import SpeechLine
from inkreel.providers.protocols import Audio
from inkreel.providers.speech.whisper import WhisperRecogniser
from models.tables import Recording, Scene
from operations.episodes.folders import lay_out
from operations.episodes.narrate import add_recording, record
from operations.episodes.proof_results import notes_of, proof_of, unheard_scenes
from operations.episodes.script import index_speech, lines_of
from operations.episodes.sentences import patches_to_redo, pieces_of
from operations.episodes.state import EpisodeState, SceneState, load_state, read_state
from operations.narration.retakes import Retakes
from operations.runs.context import RunContext

STEP = "proof"
UNHEARD = "The narration could not be proof-listened."
UNMEASURED = (
    "Proof-listening has been measured only in English, so here it only warns and may be wrong."
)


def has_unheard_scenes(ctx: RunContext) -> bool:
    return bool(unheard_scenes(read_state(ctx.workspace, ctx.episode_id)))


def proof_listen(ctx: RunContext) -> None:
    workspace, state = ctx.workspace, read_state(ctx.workspace, ctx.episode_id)
    index_speech(state).save()
    with WhisperRecogniser(workspace.settings.proof_model, state.book.language) as listener:
        ear = Transcriber(listener, workspace.assets, lambda: ctx.pause(0))
        _hear_and_retake(ctx, ear, total=len(unheard_scenes(state)))
    index_speech(read_state(workspace, ctx.episode_id)).save()
    lay_out(workspace, ctx.episode_id)
    _warn_of_what_remains(ctx)


def _hear_and_retake(ctx: RunContext, ear: Transcriber, total: int) -> None:
    retakes = Retakes(ctx)
    while waiting := unheard_scenes(state := read_state(ctx.workspace, ctx.episode_id)):
        ctx.progress(max(total - len(waiting), 0), total)
        try:
            proof, pieces = _hear(state, target := waiting[0], ear)
        except (ProviderError, NotFound, InvalidInput) as error:
            note = f"{UNHEARD} {error}"
            for target in waiting:
                _save(ctx, target, Proof(Outcome.UNCHECKED, ear.listener.name, note=note))
            break
        retaken = None
        if proof.flags and not is_measured(state.book.language):
            proof = replace(proof, note=UNMEASURED)
        elif proof.flags:
            retaken, note = _retake(retakes, state, target, proof, pieces)
            proof = replace(proof, note=note)
        _save(ctx, target, proof, pieces, retaken)


def _hear(state: EpisodeState, target: SceneState, ear: Transcriber) -> tuple[Proof, list[Piece]]:
    assert target.recording
    with state.workspace.db.read() as session:
        pieces = pieces_of(session.get_one(Recording, target.recording.id))
    path = state.workspace.assets.path(AssetKind.RECORDING, target.recording.key)
    try:
        audio = Audio(*soundfile.read(path, dtype="float32"))
    except soundfile.SoundFileError as error:
        raise InvalidInput(f"Scene {target.scene.number}'s file is damaged: {error}") from error
    reading = target.scene.text, state.book.language, state.pronunciations
    flags, pieces = listen(audio, pieces, *reading, ear)
    outcome = Outcome.FAILED if flags else Outcome.PASSED
    return Proof(outcome, ear.listener.name, tuple(flags)), pieces


def _retake(
    retakes: Retakes, state: EpisodeState, target: SceneState, proof: Proof, pieces: list[Piece]
) -> tuple[Recording | None, str]:
    """Return the scene with retakes, and why any are missing."""
    assert target.recording
    scene = target.scene
    if not (numbers := retakes.due(proof, lines_of(state, scene))):
        return None, ""
    try:
        wanted = patches_to_redo(state, scene, target.recording, pieces, numbers, take=0)
    except Conflict as error:
        return None, str(error)

    def lines_with(more: StoredPatches) -> list[SpeechLine]:
        return lines_of(state, scene, [*scene.patches, *more])

    if not (new := retakes.speak(wanted, state.episode.providers["narrator"], lines_with)):
        return None, retakes.refusal
    return record(state, target, lines_with(new), [*scene.patches, *new]), retakes.refusal


def _save(
    ctx: RunContext,
    target: SceneState,
    proof: Proof,
    pieces: list[Piece] | None = None,
    retaken: Recording | None = None,
) -> None:
    with ctx.workspace.db.write() as session:
        unheard = unheard_scenes(load_state(ctx.workspace, session, ctx.episode_id))
        same = (target.scene.id, target.narration_recipe)
        fresh = next((s for s in unheard if (s.scene.id, s.narration_recipe) == same), None)
        if not (fresh and fresh.recording):  # the author has edited or approved it meanwhile
            return
        fresh.recording.proof = asdict(proof)
        if pieces:
            fresh.recording.pieces = list(map(asdict, pieces))
        if retaken:
            ctx.count(session, "retakes", len(retaken.patches) - len(target.scene.patches))
            session.get_one(Scene, target.scene.id).patches = retaken.patches
            add_recording(session, retaken)


def _warn_of_what_remains(ctx: RunContext) -> None:
    state = read_state(ctx.workspace, ctx.episode_id)
    if flagged := [str(s.scene.number) for s in state.scenes if (p := proof_of(s)) and p.flags]:
        scenes = f"scene{'s' * (len(flagged) > 1)} {', '.join(flagged)}"
        ctx.warn(f"Proof-listening has flagged passages in {scenes}. Listen to them.")
    for note in notes_of(state):
        ctx.warn(note)
