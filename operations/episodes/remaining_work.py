"""What a narrator or painter has yet to be asked for. Whatever the store has is left out."""

from dataclasses import dataclass
from functools import cached_property

from inkreel.assets import AssetKind
from inkreel.narration.synthesis import SpeechLine
from inkreel.providers.registry import RunsOn, runs_on
from models.tables import Scene
from operations.episodes.image_requests import picture_request
from operations.episodes.recut import carried_spans, draft_scenes, recut
from operations.episodes.scene_choices import describe_set_aside
from operations.episodes.script import unspoken_lines
from operations.episodes.state import EpisodeState


@dataclass(frozen=True)
class PendingScene:
    scene: Scene
    recipe: str
    is_redone: bool
    """Whether it takes the place of earlier work."""
    lines: tuple[SpeechLine, ...] = ()


class RemainingWork:
    """The scenes left to narrate and paint. After a new lock, they are those of the new text."""

    def __init__(self, state: EpisodeState) -> None:
        self._state = state
        self.scenes, choices = state.scene_rows, None
        if state.has_new_text and not state.episode.needs_cuts:
            self.scenes, choices = recut(state, draft_scenes(state, carried_spans(state)))
        self.set_aside = describe_set_aside(state, choices)

    @cached_property
    def narration(self) -> list[PendingScene]:
        state = self._state
        current = {target.narration_recipe for target in state.scenes if target.recording}
        recipes = {recording.recipe for recording in state.recordings}
        recorded = {recording.scene_id for recording in state.recordings}
        pending = []
        for scene in self.scenes:
            recipe = state.narration_recipe(scene, scene.patches)
            if recipe not in current and (lines := unspoken_lines(state, scene)):
                was_recorded = scene.id in recorded if scene.id else bool(recorded)
                is_redone = was_recorded and recipe not in recipes
                pending.append(PendingScene(scene, recipe, is_redone, tuple(lines)))
        return pending

    @cached_property
    def pictures(self) -> list[PendingScene]:
        state = self._state
        present = {target.scene.id: target for target in state.scenes}
        keys = {
            target.scene.number: target.picture.key for target in state.scenes if target.picture
        }
        pending = []
        for scene in (scene for scene in self.scenes if not scene.own_picture_id):
            target = present.get(scene.id)
            if target is None:
                if not scene.picture_id:
                    pending.append(PendingScene(scene, scene.picture_description, bool(keys)))
            elif not target.picture:
                number = target.scene.number
                with state.workspace.db.read() as session:
                    taken = {keys.get(number - 1), keys.get(number + 1)}
                    request = picture_request(session, state, target, target.looks, taken)
                if not state.workspace.assets.has(AssetKind.PICTURE, request.key):
                    is_redone = bool(scene.picture_id) and not target.picture_is_absent
                    pending.append(PendingScene(scene, target.picture_recipe, is_redone))
        return pending


def recipes_paid_again(state: EpisodeState) -> set[str]:
    """Return the recipes of what a service is to make in the place of earlier work."""
    work, providers = RemainingWork(state), state.episode.providers
    pending = []
    if runs_on("narrator", providers["narrator"]) is RunsOn.SERVICE:
        pending += work.narration
    if runs_on("painter", providers["painter"]) is RunsOn.SERVICE:
        pending += work.pictures
    return {one.recipe for one in pending if one.is_redone}
