"""What an audiobook's chapters are read from: scenes, as their episodes have or would have them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from sqlmodel import select

from inkreel.assets import AssetKind, key_of
from inkreel.narration.proof.findings import Flag
from inkreel.narration.script import SpeechIndex, StoredPatches
from inkreel.narration.synthesis import SpeechLine, recording_key
from inkreel.providers.registry import narrator_for
from inkreel.text.markup import SCENE_BREAK
from models.queries.books import version_of
from models.queries.pronunciations import pronunciations_of
from models.tables import Book, Chapter, ChapterVersion, Episode, Gate, Scene
from models.tables.episodes import USUAL_SCENES
from models.workspace import Workspace
from operations.editions.audiobook_proof_results import Heard, hearings_of
from operations.editions.epub import Edition
from operations.episodes.damage import Damage, speech_damage
from operations.episodes.projects import describe_project
from operations.episodes.script import index_speech
from operations.episodes.state import EpisodeState, load_state
from operations.narration.proof import is_proof_wanted
from operations.narration.script import (
    load_audiobook_scenes,
    narration_fields,
    scene_script,
    spans_of,
    speech_index_of,
)

_OPENING_SECONDS, _BETWEEN_SCENES_SECONDS, _AT_A_BREAK_SECONDS = 0.6, 0.8, 1.8


@dataclass(frozen=True)
class ScriptPart:
    scene: Scene
    """A copy that is in no episode."""
    pause_before: float
    key: str
    """Of its recording, made or not."""
    lines: list[SpeechLine]
    """Empty where the episode's recording is used."""
    seconds: float
    """0 until it has been recorded or heard."""
    heard: Heard | None = None
    lines_with: Callable[[StoredPatches], list[SpeechLine]] = lambda more: []
    """Plans it with more retakes."""


@dataclass(frozen=True)
class ChapterScript:
    chapter: Chapter
    title: str
    narrator: str
    voices: list[str]
    parts: list[ScriptPart]
    """Empty for a chapter without words."""
    index: SpeechIndex | None
    """Unsaved. None if the episode's recordings leave nothing to plan."""

    @property
    def scenes(self) -> list[Scene]:
        return [part.scene for part in self.parts]

    @property
    def credits(self) -> list[str]:
        return list(map(narrator_for(self.narrator).credit, self.voices))

    @property
    def key(self) -> str:
        return key_of([(part.key, part.pause_before) for part in self.parts])

    @property
    def flags(self) -> list[tuple[float, Flag]]:
        """What proof-listening could not mend, each with its second in the chapter."""
        found, start = [], 0.0
        for part in self.parts:
            start += part.pause_before
            if part.heard:
                found += [(start + flag.start, flag) for flag in part.heard.proof.flags]
            start += part.seconds
        return found

    def unheard(self, workspace: Workspace) -> list[ScriptPart]:
        """An episode's recordings are proof-listened there, and reviewed at its gate."""
        if not is_proof_wanted(workspace.settings, self.narrator):
            return []
        return [p for p in self.parts if p.lines and (not p.heard or p.heard.owes_retakes)]

    def unspoken(self, workspace: Workspace) -> list[SpeechLine]:
        lines = {line.key: line for part in self.parts for line in part.lines}
        return [
            line for key, line in lines.items() if not workspace.assets.has(AssetKind.SPEECH, key)
        ]

    def damage(self, workspace: Workspace) -> list[Damage]:
        what = f"the narration of chapter {self.chapter.number}"
        return list(speech_damage(workspace, self.narrator, self.unspoken(workspace), what))

    def verify_speech(self, workspace: Workspace) -> bool:
        keys = {line.key for part in self.parts for line in part.lines}
        return not [key for key in keys if not workspace.assets.verify(AssetKind.SPEECH, key)]


def scripts_of(workspace: Workspace, edition: Edition) -> Iterator[ChapterScript]:
    """Yield one chapter at a time, so that a long book is never held whole."""
    return (script_of(workspace, edition.book, chapter) for chapter in edition.chapters)


def script_of(workspace: Workspace, book: Book, chapter: Chapter) -> ChapterScript:
    with workspace.db.read() as session:
        version = version_of(session, chapter, chapter.locked_version)
        pronunciations = pronunciations_of(session, book.series_id)
        episode_id = session.exec(select(Episode.id).filter_by(chapter_id=chapter.id)).first()
        state = load_state(workspace, session, episode_id) if episode_id else None
    if state:
        setting, voice = state.episode.providers["narrator"], state.usual_voice
    else:
        project = describe_project(workspace, book.slug)
        setting, voice = project.providers["narrator"], project.voice
    narrator = narrator_for(setting)
    voice = voice or narrator.default_voice(book.language)
    recorded = {
        _reading(s.scene, s.spoken_title): s.recording
        for s in (state.scenes if state else [])
        if s.recording
    }
    known = _known_scenes(workspace, book, chapter, state)
    hearings = hearings_of(workspace, book, chapter)

    @cache
    def index() -> SpeechIndex:
        return index_speech(state) if state else speech_index_of(workspace, book, chapter)

    def plan(scene: Scene, title: str, more: StoredPatches) -> list[SpeechLine]:
        retakes = (patch for patch in hearings.retakes if patch not in scene.patches)
        return (
            scene_script(
                scene,
                title,
                index(),
                narrator=setting,
                usual_voice=voice,
                language=book.language,
                pronunciations=pronunciations,
            )
            .with_retakes([*retakes, *more])
            .lines()
        )

    parts: list[ScriptPart] = []
    for scene in _scenes_for(version, book.language, known, state) if version.words else []:
        title, pause = version.title * (not parts), _pause_before(scene, parts)
        if recording := recorded.get(_reading(scene, title)):
            parts.append(ScriptPart(scene, pause, recording.key, [], recording.seconds))
            continue
        key = recording_key(lines := plan(scene, title, []))
        seconds = heard.seconds if (heard := hearings.recordings.get(key)) else 0
        parts.append(
            ScriptPart(scene, pause, key, lines, seconds, heard, partial(plan, scene, title))
        )
    voices = dict.fromkeys(part.scene.voice or voice for part in parts)
    planned = index() if any(part.lines for part in parts) else None
    return ChapterScript(chapter, version.title, setting, list(voices), parts, planned)


def _known_scenes(
    workspace: Workspace, book: Book, chapter: Chapter, state: EpisodeState | None
) -> list[Scene]:
    """An episode's scenes come first, unless they are a mere proposal and ours are spoken."""
    its_own = [Scene(**narration_fields(s.scene)) for s in state.scenes] if state else []
    if state and its_own and (state.recordings or state.is_approved(Gate.SEGMENTATION)):
        return its_own
    return load_audiobook_scenes(workspace, book, chapter) or its_own


def _scenes_for(
    version: ChapterVersion, language: str, known: list[Scene], state: EpisodeState | None
) -> list[Scene]:
    """Cut the text as an episode without a language model does, keeping what is known."""
    from inkreel.scenes.briefs import brief_scenes
    from inkreel.scenes.carry_over import carry_cuts, match_scenes
    from inkreel.scenes.segmentation import cut_scenes

    old_text = "".join(scene.text for scene in known)
    if old_text == version.text:
        return known
    counts = (state.episode.least_scenes, state.episode.most_scenes) if state else USUAL_SCENES
    spans = (
        carry_cuts(old_text, list(spans_of(known)), version.text, language, *counts)
        if known
        else cut_scenes(version.text, language, *counts)
    )
    texts = [span.of(version.text) for span in spans]
    matches = match_scenes([scene.text for scene in known], texts)
    return [
        Scene(text=text, narrator_brief=brief.narrator)
        if match is None
        else Scene(**narration_fields(known[match]) | {"text": text})
        for text, brief, match in zip(texts, brief_scenes(texts, language), matches, strict=True)
    ]


def _reading(scene: Scene, title: str) -> str:
    return key_of(title, narration_fields(scene) | {"text": scene.text.strip()})


def _pause_before(scene: Scene, earlier: Sequence[ScriptPart]) -> float:
    if not earlier:
        return _OPENING_SECONDS
    is_break = earlier[-1].scene.text.rstrip().endswith(SCENE_BREAK)
    is_break = is_break or scene.text.lstrip().startswith(SCENE_BREAK)
    return _AT_A_BREAK_SECONDS if is_break else _BETWEEN_SCENES_SECONDS
