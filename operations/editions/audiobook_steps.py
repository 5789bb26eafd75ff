"""The steps of an audiobook's run. They read episodes, and never change one."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from inkreel import files
from inkreel.assets import AssetKind
from inkreel.editions.m4b import bind, encode_chapter
from inkreel.errors import NotFound, ProviderError, QuotaSpent
from inkreel.integrity import is_whole
from inkreel.narration.script import usable_patches
from inkreel.narration.synthesis import join_lines
from inkreel.providers.registry import narrator_for
from inkreel.text.dashes import with_dashes
from inkreel.video.pictures import fit_to_frame
from models.tables import Book
from models.workspace import Workspace
from operations.access.visitors import require_studio
from operations.books.books import book_with_id
from operations.editions.audiobook import Audiobook, describe_audiobook, tags_of
from operations.editions.audiobook_proof_results import hearings_of, keep_hearings
from operations.editions.audiobook_script import ChapterScript, scripts_of
from operations.editions.epub import cover_of
from operations.episodes.damage import refuse_paid_damage
from operations.narration.script import save_audiobook_scenes
from operations.narration.speak import speaking
from operations.runs.context import InputsChanged, RunContext

_COVER_SIZE = (1400, 1400)


def take_stock(ctx: RunContext) -> Audiobook:
    require_studio(ctx.workspace)
    audiobook = describe_audiobook(ctx.workspace, book_with_id(ctx.workspace, ctx.book_id).slug)
    ctx.note(f"Providers: narrator {'; '.join(audiobook.narrators)}")
    return audiobook


def narrate(ctx: RunContext, audiobook: Audiobook) -> None:
    workspace, done = ctx.workspace, 0
    for script in scripts_of(workspace, audiobook.edition):
        if not (lines := script.unspoken(workspace)):
            continue
        refuse_paid_damage(script.damage(workspace))
        _keep_script(workspace, audiobook.edition.book, script)
        _forget_lost_speech(workspace, audiobook.edition.book, script)
        ctx.chapter = script.chapter.number
        try:
            with speaking(
                ctx, narrator_for(script.narrator, ctx.provider_context), lines
            ) as wait_for:
                for line in lines:
                    wait_for(line)
                    ctx.progress(done := done + len(line.text), audiobook.unspoken_characters)
        except QuotaSpent:
            raise
        except (ProviderError, NotFound) as error:
            raise ProviderError(f"Chapter {ctx.chapter} could not be narrated. {error}") from error
        with workspace.db.write() as session:
            ctx.count(session, "narration", len(lines))


def bind_chapters(ctx: RunContext, audiobook: Audiobook) -> None:
    workspace, edition, folder = ctx.workspace, audiobook.edition, audiobook.file.parent
    chapters: list[tuple[str, Path]] = []
    keys = iter(audiobook.chapter_keys)
    for script in (script for script in scripts_of(workspace, edition) if script.parts):
        if script.key != next(keys, None) or script.unspoken(workspace):
            raise InputsChanged
        _keep_script(workspace, edition.book, script)
        if not is_whole(stream := folder / f"{script.key}.aac"):
            if not script.verify_speech(workspace):
                raise InputsChanged
            with files.temporary_folder() as scratch:
                scenes = _recordings(ctx, script, Path(scratch, "scene.wav"))
                encode_chapter(scenes, stream, lambda: ctx.pause(0))
            with workspace.db.write() as session:
                ctx.count(session, "chapters")
        title = with_dashes(script.title, edition.book.language)
        chapters.append((title or str(script.chapter.number), stream))
        ctx.progress(len(chapters), len(audiobook.chapter_keys) + 1)
    tags = tags_of(edition, audiobook.narrators)
    marks = bind(chapters, tags, _square_cover(ctx, audiobook), audiobook.file)
    files.write_text(audiobook.marks_file, json.dumps(marks))
    current = {audiobook.file, audiobook.marks_file, *(stream for _, stream in chapters)}
    for outdated in set(folder.glob("*")) - current:
        with suppress(OSError):  # still being copied: it goes next time
            outdated.unlink()


def _keep_script(workspace: Workspace, book: Book, script: ChapterScript) -> None:
    """Save what it takes to find the chapter's speech again."""
    save_audiobook_scenes(workspace, book, script.chapter, script.scenes)
    if script.index:
        script.index.save()


def _forget_lost_speech(workspace: Workspace, book: Book, script: ChapterScript) -> None:
    """What is spoken anew has yet to be heard, and does not pause where the old was cut."""
    hearings, lost = hearings_of(workspace, book, script.chapter), script.unspoken(workspace)
    hearings.retakes = usable_patches(hearings.retakes, workspace.assets)
    for part in script.parts:
        if {line.key for line in part.lines} & {line.key for line in lost}:
            hearings.recordings.pop(part.key, None)
    keep_hearings(workspace, book, script.chapter, hearings)


def _recordings(
    ctx: RunContext, script: ChapterScript, scratch: Path
) -> Iterator[tuple[float, Path]]:
    """A scene that no episode has recorded is joined only for the moment, to spare the disk."""
    store = ctx.workspace.assets
    for part in script.parts:
        if not part.lines:
            yield part.pause_before, store.path(AssetKind.RECORDING, part.key)
        else:
            join_lines(part.lines, store, scratch)
            yield part.pause_before, scratch


def _square_cover(ctx: RunContext, audiobook: Audiobook) -> bytes:
    """Players show a square, and would crop the title off a book's cover."""
    from PIL import Image

    cover, jpeg = Image.open(io.BytesIO(cover_of(ctx.workspace, audiobook.edition))), io.BytesIO()
    fit_to_frame(cover, _COVER_SIZE, max_crop=1).save(jpeg, "JPEG", quality=88)
    return jpeg.getvalue()
