"""The scenes in which an audiobook read a chapter, kept so that their speech is found again.

Speech is stored by request, and requests follow the scenes' cuts and briefs. Cutting the text
afresh, after a revision or for an episode, would have sentences that stayed paid for again.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from inkreel import files
from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.providers.registry import RunsOn, place_of
from inkreel.text.markup import Span
from models.tables import Book, Chapter, Scene
from models.tables.episodes import USUAL_SCENES
from models.workspace import Workspace
from operations.books.folders import kept_folder
from operations.episodes.state import EpisodeState

HOW_IT_IS_READ = {"text", "narrator_brief", "voice", "narration_take", "patches"}


def narrated_scenes(workspace: Workspace, book: Book, chapter: Chapter) -> list[Scene]:
    try:
        saved = json.loads(_file(workspace, book, chapter).read_bytes())
    except (FileNotFoundError, ValueError):
        return []
    return [scene_to_read(**fields) for fields in saved]


def scene_to_read(**how: Any) -> Scene:
    """Return a scene of no episode, which has only fields of `HOW_IT_IS_READ`."""
    return Scene(**how)


def keep_scenes(
    workspace: Workspace, book: Book, chapter: Chapter, scenes: Sequence[Scene]
) -> None:
    fields = [scene.model_dump(include=HOW_IT_IS_READ) for scene in scenes]
    text = json.dumps(fields, ensure_ascii=False, sort_keys=True)
    path = _file(workspace, book, chapter)
    if not path.is_file() or path.read_bytes() != text.encode():
        files.write_text(path, text)


def scenes_to_inherit(state: EpisodeState) -> list[Scene]:
    """Return the audiobook's scenes, if an episode does well to begin with them."""
    episode = state.episode
    is_paid = place_of("narrator", episode.providers["narrator"]) is RunsOn.SERVICE
    if LlmRole.LOGIC in episode.providers and not is_paid:
        return []  # a model's cuts are worth the time that a free voice takes
    scenes = narrated_scenes(state.workspace, state.book, state.chapter)
    least, most = episode.least_scenes, episode.most_scenes
    fits = least <= len(scenes) <= most or (least, most) == USUAL_SCENES
    is_current = "".join(scene.text for scene in scenes) == state.version.text
    return scenes if fits and is_current else []


def spans_of(scenes: Sequence[Scene]) -> Iterator[Span]:
    end = 0
    for scene in scenes:
        yield Span(end, end := end + len(scene.text))


def _file(workspace: Workspace, book: Book, chapter: Chapter) -> Path:
    return kept_folder(workspace, book) / "scenes" / f"{chapter.id}.json"
