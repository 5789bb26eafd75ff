"""What an episode's remaining paid work will cost, worked out without calling a service."""

import re
from collections.abc import Collection, Mapping

from sqlmodel import select

from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.providers.registry import RunsOn, runs_on
from inkreel.settings import parse_frame_size
from inkreel.text.tokens import estimate_tokens
from models.queries.books import chapters_of, find_book, find_chapter, version_of
from models.tables import Episode, StudioProject
from models.workspace import Workspace
from operations.episodes.state import EpisodeState, load_state
from operations.providers.estimates import (
    Estimate,
    estimate_of,
    estimate_pictures,
    estimate_speech,
    question_usage,
)
from operations.providers.selection import chosen_providers

_SENTENCE_END = re.compile(r"[.!?…]\W*\s|\n\n|\Z")
_TOKENS_PER_BRIEF = 160


def estimate_episode(state: EpisodeState) -> Estimate:
    """Estimate all that the episode still lacks."""
    episode, providers = state.episode, state.episode.providers
    size = state.video.width, state.video.height
    if episode.needs_cuts and not any(s.recording for s in state.scenes):
        count = (episode.least_scenes + episode.most_scenes) // 2
        return _estimate_unsegmented(state.workspace, providers, state.version.text, count, size)
    workspace, needs_music = state.workspace, not state.takes
    if episode.needs_cuts:
        texts = [scene.text for scene in state.scene_rows]
        return _estimate_work(workspace, providers, texts, texts, len(texts), size, needs_music)
    from operations.episodes.remaining_work import RemainingWork

    work = RemainingWork(state)
    to_read = [scene.text for scene in work.scenes if scene.needs_brief]
    is_paid = runs_on("narrator", providers["narrator"]) is RunsOn.SERVICE
    unspoken = work.narration if is_paid else []
    texts = [line.utterance.text for one in unspoken for line in one.lines]
    return _estimate_work(
        workspace, providers, to_read, texts, len(work.pictures), size, needs_music
    )


def estimate_chapters(
    workspace: Workspace, slug: str, numbers: Collection[int] | None = None
) -> Estimate:
    """Estimate those chapters' episodes, begun or not. By default, all that are locked."""
    total, size = Estimate(), parse_frame_size(workspace.settings.frame_size)
    with workspace.db.read() as session:
        book = find_book(session, slug)
        project = session.exec(select(StudioProject).filter_by(book_id=book.id)).first()
        providers = chosen_providers(workspace, project.providers if project else {})
        chapters = [find_chapter(session, book, number) for number in numbers or ()]
        chapters = chapters or [c for c in chapters_of(session, book) if c.locked_version]
        if not chapters:
            return Estimate(notes=("No chapter is locked. Name the chapters to estimate.",))
        for chapter in chapters:
            begun = session.exec(select(Episode.id).filter_by(chapter_id=chapter.id)).first()
            if begun:
                total += estimate_episode(load_state(workspace, session, begun))
            else:
                text = version_of(session, chapter, chapter.locked_version).text
                total += _estimate_unsegmented(workspace, providers, text, 10, size)
    return total


def _estimate_unsegmented(
    workspace: Workspace,
    providers: Mapping[str, str],
    text: str,
    scenes: int,
    size: tuple[int, int],
) -> Estimate:
    """Estimate an uncut text as that many scenes, each of which is briefed and spoken apart."""
    scenes = min(scenes, max(len(_SENTENCE_END.findall(text)), 1))
    to_read = [text] + ["" for _ in range(scenes - 1)]
    to_speak = [*to_read, ""]  # and the title
    return _estimate_work(workspace, providers, to_read, to_speak, scenes, size, needs_music=True)


def _estimate_work(
    workspace: Workspace,
    providers: Mapping[str, str],
    to_read: list[str],
    to_speak: list[str],
    pictures: int,
    size: tuple[int, int],
    needs_music: bool,
) -> Estimate:
    total = Estimate()
    calls = (1 if to_read else 0) + (1 if needs_music else 0)  # the scenes' briefs, the music's
    if calls and (logic := providers.get(LlmRole.LOGIC)):
        input_tokens = sum(map(estimate_tokens, to_read))
        usage = question_usage(input_tokens, _TOKENS_PER_BRIEF * len(to_read), calls)
        total += estimate_of(workspace, "briefs", LlmRole.LOGIC, logic, usage)
    is_prompted = runs_on("painter", providers["painter"]) is not RunsOn.EMBEDDED
    if (artist := providers.get(LlmRole.ARTIST)) and to_read and is_prompted:
        total += estimate_of(workspace, "briefs", LlmRole.ARTIST, artist, question_usage(1500, 400))
    total += estimate_speech(workspace, providers["narrator"], "\n\n".join(to_speak), len(to_speak))
    return total + estimate_pictures(workspace, providers["painter"], pictures, size)
