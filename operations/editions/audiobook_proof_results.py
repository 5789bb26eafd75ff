"""What proof-listening found in an audiobook's own narration: a JSON file for each chapter."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from inkreel import files
from inkreel.narration.proof.findings import Proof
from inkreel.narration.script import StoredPatches
from models.tables import Book, Chapter
from models.workspace import Workspace
from operations.books.folders import kept_folder


class SceneProof(NamedTuple):
    proof: Proof
    seconds: float
    owes_retakes: bool
    """A cap or a failing narrator stopped them, so the next export tries again."""


@dataclass
class ChapterProofs:
    retakes: StoredPatches = field(default_factory=list)
    """Of all its scenes. Each names its request, so it outlasts an edit to any other."""
    recordings: dict[str, SceneProof] = field(default_factory=dict)
    """By the key of the scene's recording."""


def load_proofs(workspace: Workspace, book: Book, chapter: Chapter) -> ChapterProofs:
    try:
        saved = json.loads(_file(workspace, book, chapter).read_bytes())
    except (FileNotFoundError, ValueError):
        return ChapterProofs()
    recordings = {
        key: SceneProof(Proof.from_json(proof), seconds, owes_retakes)
        for key, (proof, seconds, owes_retakes) in saved["recordings"].items()
    }
    return ChapterProofs(saved["retakes"], recordings)


def save_proofs(workspace: Workspace, book: Book, chapter: Chapter, proofs: ChapterProofs) -> None:
    if proofs != load_proofs(workspace, book, chapter):
        text = json.dumps(asdict(proofs), ensure_ascii=False)
        files.write_text(_file(workspace, book, chapter), text)


def _file(workspace: Workspace, book: Book, chapter: Chapter) -> Path:
    return kept_folder(workspace, book) / "hearings" / f"{chapter.id}.json"
