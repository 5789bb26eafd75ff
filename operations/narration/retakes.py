"""Planning the retakes of single sentences in a scene's recording."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path

from inkreel.assets import AssetKind
from inkreel.errors import Conflict
from inkreel.narration.pieces import Piece
from inkreel.narration.retakes import patches_for
from inkreel.narration.script import SceneScript, StoredPatches
from inkreel.narration.synthesis import Patch, recording_key
from inkreel.narration.timing.sentence_times import sentence_times
from inkreel.providers.registry import narrator_for


@dataclass(frozen=True)
class RecordedScene:
    """A scene's script, and the recording that was joined from it."""

    number: int
    script: SceneScript
    key: str
    file: Path
    pieces: list[Piece]


def plan_retakes(scene: RecordedScene, sentences: Collection[int], *, take: int) -> StoredPatches:
    """Return the patches that have these sentences narrated again. Proof-listening's take is 0."""
    script, pieces = scene.script, scene.pieces
    store, lines = script.index.store, script.lines()
    has_speech = all(store.verify(AssetKind.SPEECH, piece.key) for piece in pieces)
    is_as_planned = recording_key(lines) == scene.key
    is_by_sentence = not narrator_for(script.narrator).request_characters
    if not has_speech or not (is_as_planned or is_by_sentence):
        raise Conflict(
            f"The speech that scene {scene.number} was joined from is not in this workspace, so "
            "only the whole scene can be narrated again."
        )
    if not is_as_planned:
        # The text was divided into other sentences. Nothing is cut, so any of the scene's speech
        # can stand for that which a patch replaces.
        return [
            asdict(Patch(line.request, pieces[0].key, 0, 0, None, None, take))
            for line in lines
            if line.sentences[0] in sentences
        ]
    times = sentence_times(script.text, script.language, pieces)
    return list(map(asdict, patches_for(sentences, lines, pieces, times, store, take=take)))
