"""What a scene's narration is made of, with the series' pronunciations and its redone sentences."""

from typing import Any

from inkreel.assets import AssetKind, AssetStore
from inkreel.narration.pieces import Piece
from inkreel.narration.pronunciations import Pronunciations
from inkreel.narration.speech_index import SpeechIndex
from inkreel.narration.synthesis import Patch, SpeechLine, plan_lines
from inkreel.providers.protocols import Narrator
from inkreel.providers.registry import narrator_for
from models.tables import Book, Chapter, Recording, Scene
from models.workspace import Workspace
from operations.books.folders import kept_folder
from operations.episodes.state import EpisodeState

StoredPatches = list[dict[str, Any]]


def lines_of(
    state: EpisodeState,
    scene: Scene,
    patches: StoredPatches | None = None,
    index: SpeechIndex | None = None,
) -> list[SpeechLine]:
    """Plan one of an episode's scenes, as it is or with other patches."""
    return plan_scene(
        scene,
        state.spoken_title(scene),
        narrator_for(state.episode.providers["narrator"]),
        index or speech_index_of(state.workspace, state.book, state.chapter),
        voice=state.usual_voice,
        language=state.book.language,
        pronunciations=state.pronunciations,
        patches=patches,
    )


def speech_index_of(workspace: Workspace, book: Book, chapter: Chapter) -> SpeechIndex:
    """Return the index that a chapter's episode and its audiobook share."""
    path = kept_folder(workspace, book) / "speech" / f"{chapter.id}.json"
    return SpeechIndex(path, workspace.assets)


def index_speech(state: EpisodeState) -> SpeechIndex:
    """Return the chapter's index, unsaved, with all that the episode's scenes are read from."""
    index = speech_index_of(state.workspace, state.book, state.chapter)
    is_by_sentence = not narrator_for(state.episode.providers["narrator"]).request_characters
    is_new = index.is_new
    for scene in (target.scene for target in state.scenes):
        if is_new and is_by_sentence and (recording := last_recording(state, scene)):
            _index_recording(state, scene, recording, index)
        lines_of(state, scene, index=index)
    return index


def last_recording(state: EpisodeState, scene: Scene) -> Recording | None:
    """Return the scene's narration as it was before any sentences that wait to be redone."""
    by_recipe = {recording.recipe: recording for recording in state.recordings}
    for count in range(len(scene.patches), -1, -1):
        if recording := by_recipe.get(state.narration_recipe(scene, scene.patches[:count])):
            return recording
    return None


def _index_recording(
    state: EpisodeState, scene: Scene, recording: Recording, index: SpeechIndex
) -> None:
    """Learn from a recording which speech read each sentence, whatever rules spelt it out."""
    with state.workspace.db.read() as session:
        pieces = map(Piece.from_json, session.get_one(Recording, recording.id).pieces)
    keys = {"".join(piece.text.split()): piece.key for piece in pieces}
    for line in lines_of(state, scene, recording.patches, index):
        if line.key not in keys.values() and (key := keys.get("".join(line.text.split()))):
            index.keys[line.written_key] = key


def unspoken_lines(state: EpisodeState, scene: Scene) -> list[SpeechLine]:
    """Return the requests that the narrator has yet to be given."""
    has = state.workspace.assets.has
    missing = {
        line.key: line for line in lines_of(state, scene) if not has(AssetKind.SPEECH, line.key)
    }
    return list(missing.values())


def plan_scene(
    scene: Scene,
    title: str,
    narrator: Narrator,
    index: SpeechIndex,
    *,
    voice: str,
    language: str,
    pronunciations: Pronunciations,
    patches: StoredPatches | None = None,
) -> list[SpeechLine]:
    """Plan a scene that may be in no episode. `voice` is for a scene without its own."""
    usable = usable_patches(scene.patches if patches is None else patches, index.store)
    return plan_lines(
        scene.text,
        title,
        narrator,
        index,
        voice=scene.voice or voice,
        language=language,
        brief=scene.narrator_brief,
        take=scene.narration_take,
        pronunciations=pronunciations,
        patches=[Patch(**fields) for fields in usable],
    )


def usable_patches(patches: StoredPatches, store: AssetStore) -> StoredPatches:
    """Speech that is lost and made again pauses elsewhere, so the old cuts would split words."""
    return [patch for patch in patches if store.has(AssetKind.SPEECH, patch["key"])]
