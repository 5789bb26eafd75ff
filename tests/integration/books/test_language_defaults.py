"""The voice and the embedder follow a book's language, unless the author has chosen."""

from dataclasses import replace

import pytest
from typer.testing import CliRunner

from deployments.runners.local import LocalRunner
from inkreel.errors import InvalidInput
from inkreel.providers.speech.piper.narrator import PiperNarrator
from inkreel.settings import Settings
from models.index.vectors import current_space
from models.workspace import Workspace
from operations.books import importing
from operations.episodes.projects import describe_project, update_project
from operations.memory.gaps import memory_gaps
from operations.memory.scope import Scope
from operations.memory.search import search
from operations.runs.listing import list_runs
from operations.workflows.lock import lock_chapters
from tests.support.story import MANUSCRIPT, write_story
from tests.support.studio_kit import Studio, stored_studio
from ui.cli.main import app

ENGLISH_VOICE, CZECH_VOICE = "en_US-john-medium", "cs_CZ-jirka-medium"
USUAL_VOICE = "en_US-ljspeech-medium"
CZECH = """---
title: Odliv
---

# Chléb

Stařena zadělala těsto a vsunula do pece dva bochníky.

# Vrak

Vichřice hnala škuner na útes a do rána byl pod hladinou.

# Smečka

Mezi smrky vyly šedé stíny a ve sněhu po nich zůstaly stopy.
"""


def add_book(workspace, text, language, lock=True):
    path = write_story(workspace.folder(), text, f"{language}.md")
    manuscript = importing.read(path, language=language)
    slug = importing.import_manuscript(workspace, manuscript, name=path.name).book
    if lock:
        lock_chapters(workspace, LocalRunner(workspace), slug, None)


def embedder_of_memory(workspace):
    with workspace.db.read() as session:
        return current_space(session).embedder


def best(workspace, query, book):
    return search(workspace, [query], Scope(book=book), limit=1).hits[0][0].text


def test_a_czech_book_moves_all_to_the_multilingual_embedder(tmp_path):
    workspace = Workspace(tmp_path, Settings())
    add_book(workspace, MANUSCRIPT, "en")
    add_book(workspace, CZECH, "cs", lock=False)
    assert embedder_of_memory(workspace) == "minilm" and not memory_gaps(workspace)
    lock_chapters(workspace, LocalRunner(workspace), "odliv", None)
    assert embedder_of_memory(workspace) == "multilingual" and not memory_gaps(workspace)
    assert "škuner" in best(workspace, "loď se potopila v bouři", "odliv")
    assert "ferry" in best(workspace, "a boat sails from the port", "low-tide")


def test_an_embedder_that_the_author_named_stays(tmp_path):
    (tmp_path / ".env").write_text("INKREEL_EMBEDDER=minilm\n", "utf-8")
    add_book(workspace := Workspace(tmp_path), CZECH, "cs")
    assert embedder_of_memory(workspace) == "minilm" and not memory_gaps(workspace)


def test_the_narrator_setting_gives_no_book_a_voice_of_another_language(tmp_path):
    workspace = Studio(tmp_path, narrator=f"piper:{ENGLISH_VOICE}").workspace
    add_book(workspace, MANUSCRIPT, "en", lock=False)
    add_book(workspace, CZECH, "cs", lock=False)
    assert describe_project(workspace, "low-tide").voice == ENGLISH_VOICE
    assert describe_project(workspace, "odliv").voice == CZECH_VOICE


def test_a_voice_of_another_language_is_refused_unless_the_author_insists(tmp_path, monkeypatch):
    monkeypatch.setenv("INKREEL_HOME", str(tmp_path))
    add_book(workspace := Workspace(), CZECH, "cs", lock=False)
    with pytest.raises(InvalidInput, match=r"does not speak Czech.*--foreign-voice"):
        update_project(workspace, "odliv", voice=ENGLISH_VOICE)
    assert describe_project(workspace, "odliv").voice == CZECH_VOICE
    insisting = ["project", "odliv", "--voice", ENGLISH_VOICE, "--foreign-voice"]
    assert CliRunner().invoke(app, insisting).exit_code == 0
    update_project(workspace, "odliv", voice=ENGLISH_VOICE, visual_style="noir")
    assert describe_project(workspace, "odliv").voice == ENGLISH_VOICE


def test_a_scene_is_refused_such_a_voice_too_and_a_run_that_has_one_says_so(
    tmp_path, tmp_path_factory, monkeypatch
):
    studio = stored_studio(tmp_path, tmp_path_factory)
    with pytest.raises(InvalidInput, match="does not speak English"):
        studio.edit(2, voice=CZECH_VOICE)
    studio.edit(2, voice=CZECH_VOICE, foreign_voice=True)
    speak = PiperNarrator.speak  # with a voice that is downloaded already
    monkeypatch.setattr(
        PiperNarrator, "speak", lambda self, said: speak(self, replace(said, voice=USUAL_VOICE))
    )
    studio.produce(yes=False)
    assert "does not speak English" in " ".join(list_runs(studio.workspace)[0].run.warnings)
