"""What proof-listening made of an audiobook's own narration, kept for each chapter."""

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


class Heard(NamedTuple):
    proof: Proof
    seconds: float
    owes_retakes: bool
    """A cap or a failing narrator stopped them, so the next export tries again."""


@dataclass
class Hearings:
    retakes: StoredPatches = field(default_factory=list)
    """Of all its scenes. Each names its request, so it outlasts an edit to any other."""
    recordings: dict[str, Heard] = field(default_factory=dict)


def hearings_of(workspace: Workspace, book: Book, chapter: Chapter) -> Hearings:
    try:
        saved = json.loads(_file(workspace, book, chapter).read_bytes())
    except (FileNotFoundError, ValueError):
        return Hearings()
    recordings = {
        key: Heard(Proof.from_json(proof), *rest)
        for key, (proof, *rest) in saved["recordings"].items()
    }
    return Hearings(saved["retakes"], recordings)


def keep_hearings(workspace: Workspace, book: Book, chapter: Chapter, hearings: Hearings) -> None:
    if hearings != hearings_of(workspace, book, chapter):
        text = json.dumps(asdict(hearings), ensure_ascii=False)
        files.write_text(_file(workspace, book, chapter), text)


def _file(workspace: Workspace, book: Book, chapter: Chapter) -> Path:
    return kept_folder(workspace, book) / "hearings" / f"{chapter.id}.json"
