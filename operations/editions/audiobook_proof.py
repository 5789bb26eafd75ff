"""Proof-listening to the narration that an audiobook made itself."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import soundfile

from inkreel.checks import Outcome
from inkreel.errors import InvalidInput, NotFound, ProviderError
from inkreel.files import temporary_folder
from inkreel.narration.pieces import Piece
from inkreel.narration.pronunciations import Pronunciations
from inkreel.narration.proof.check import listen
from inkreel.narration.proof.findings import Proof, is_measured
from inkreel.narration.proof.transcription import Transcriber
from inkreel.narration.retakes import patches_for
from inkreel.narration.script import StoredPatches
from inkreel.narration.synthesis import join_lines
from inkreel.narration.timing.sentence_times import sentence_times
from inkreel.providers.protocols import Audio
from inkreel.providers.speech.whisper import WhisperRecogniser
from models.queries.pronunciations import pronunciations_of
from models.tables import Book, Chapter
from models.workspace import Workspace
from operations.editions.audiobook import Audiobook
from operations.editions.audiobook_proof_results import Heard, hearings_of, keep_hearings
from operations.editions.audiobook_script import ChapterScript, ScriptPart, script_of
from operations.episodes.proof import UNHEARD, UNMEASURED
from operations.narration.retakes import Retakes
from operations.runs.context import InputsChanged, RunContext


def proof_listen(ctx: RunContext, audiobook: Audiobook) -> None:
    """A model that cannot be loaded holds nothing up, and the next export tries again."""
    workspace, book = ctx.workspace, audiobook.edition.book
    with WhisperRecogniser(workspace.settings.proof_model, book.language) as listener:
        _hear_and_retake(
            ctx, audiobook, Transcriber(listener, workspace.assets, lambda: ctx.pause(0))
        )


def _hear_and_retake(ctx: RunContext, audiobook: Audiobook, ear: Transcriber) -> None:
    workspace, book = ctx.workspace, audiobook.edition.book
    retakes, done = Retakes(ctx), 0
    with workspace.db.read() as session:
        pronunciations = pronunciations_of(session, book.series_id)
    for chapter in audiobook.edition.chapters:
        ctx.chapter = chapter.number
        for script, part in _unheard(workspace, book, chapter):
            try:
                proof, pieces = _hear(part, book.language, pronunciations, ear)
            except (ProviderError, NotFound, InvalidInput) as error:
                ctx.warn(f"{UNHEARD} {error}")
                return
            new: StoredPatches = []
            owes_retakes = False
            if proof.flags and not is_measured(book.language):
                proof = replace(proof, note=UNMEASURED)
            elif numbers := retakes.due(proof, part.lines):
                times = sentence_times(part.scene.text, book.language, pieces)
                wanted = patches_for(numbers, part.lines, pieces, times, workspace.assets, take=0)
                new = retakes.speak(list(map(asdict, wanted)), script.narrator, part.lines_with)
                proof, owes_retakes = replace(proof, note=retakes.refusal), bool(retakes.refusal)
            hearings = hearings_of(workspace, book, chapter)
            hearings.retakes += new
            hearings.recordings[part.key] = Heard(proof, pieces[-1].end, owes_retakes)
            keep_hearings(workspace, book, chapter, hearings)
            with workspace.db.write() as session:
                ctx.count(session, "narration", len(new))
            ctx.progress(done := done + (not new), audiobook.unheard_scenes)


def _unheard(
    workspace: Workspace, book: Book, chapter: Chapter
) -> Iterator[tuple[ChapterScript, ScriptPart]]:
    """Plan the chapter anew after each scene, since its retakes have to be heard too."""
    tried: set[str] = set()
    while True:
        script = script_of(workspace, book, chapter)
        if not (part := next((p for p in script.unheard(workspace) if p.key not in tried), None)):
            return
        if not script.verify_speech(workspace):
            raise InputsChanged
        tried.add(part.key)
        yield script, part


def _hear(
    part: ScriptPart, language: str, pronunciations: Pronunciations, ear: Transcriber
) -> tuple[Proof, list[Piece]]:
    with temporary_folder() as scratch:
        pieces = join_lines(part.lines, ear.store, path := Path(scratch, "scene.wav"))
        audio = Audio(*soundfile.read(path, dtype="float32"))
    flags, pieces = listen(audio, pieces, part.scene.text, language, pronunciations, ear)
    outcome = Outcome.FAILED if flags else Outcome.PASSED
    return Proof(outcome, ear.listener.name, tuple(flags)), pieces
