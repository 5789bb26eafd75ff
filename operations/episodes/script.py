"""What a scene's narration is made of, with the series' pronunciations and its redone sentences."""

from typing import Any

from inkreel.assets import AssetStore, Kind
from inkreel.prose.pronunciation import Pronunciations
from inkreel.providers.registry import narrator_for
from inkreel.providers.roles import Narrator
from inkreel.studio.narration import Line, Patch, plan_lines
from models.tables import Scene
from operations.episodes.state import EpisodeState

StoredPatches = list[dict[str, Any]]


def lines_of(state: EpisodeState, scene: Scene, patches: StoredPatches | None = None) -> list[Line]:
    """Plan one of an episode's scenes, as it is or with other patches."""
    return plan_scene(
        scene,
        state.spoken_title(scene),
        narrator_for(state.episode.providers["narrator"]),
        state.workspace.assets,
        voice=state.usual_voice,
        language=state.book.language,
        pronunciations=state.pronunciations,
        patches=patches,
    )


def unspoken_lines(state: EpisodeState, scene: Scene) -> list[Line]:
    """Return the requests that the narrator has yet to be given."""
    has = state.workspace.assets.has
    missing = {line.key: line for line in lines_of(state, scene) if not has(Kind.SPEECH, line.key)}
    return list(missing.values())


def plan_scene(
    scene: Scene,
    title: str,
    narrator: Narrator,
    store: AssetStore,
    *,
    voice: str,
    language: str,
    pronunciations: Pronunciations,
    patches: StoredPatches | None = None,
) -> list[Line]:
    """Plan a scene that may be in no episode. `voice` is for a scene without its own."""
    usable = usable_patches(scene.patches if patches is None else patches, store)
    return plan_lines(
        *(scene.text, title, narrator),
        voice=scene.voice or voice,
        language=language,
        brief=scene.narrator_brief,
        take=scene.narration_take,
        pronunciations=pronunciations,
        patches=[Patch(**fields) for fields in usable],
    )


def usable_patches(patches: StoredPatches, store: AssetStore) -> StoredPatches:
    """Speech that is lost and made again pauses elsewhere, so the old cuts would split words."""
    return [patch for patch in patches if store.has(Kind.SPEECH, patch["key"])]
