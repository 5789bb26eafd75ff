"""A click acts on the chapter and version that were shown, whatever has happened elsewhere."""

import pytest

from models.workspace import Workspace
from operations.books import importing
from operations.books.chapters import list_chapters, move_chapter, read_chapter, save_chapter
from operations.publishing.releases import releases
from operations.workflows.lock import freeze_chapters
from tests.support.pages import click, drawn, field, words
from tests.support.story import write_story

BOOK = "low-tide"


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path / "home")
    importing.import_manuscript(workspace, importing.read(write_story(tmp_path)), name="tide.md")
    return workspace


def titles(workspace, standing=None):
    listed = list_chapters(workspace, BOOK)
    return [one.working.title for one in listed if standing in (None, one.standing)]


def save(workspace, number, text):
    seen = read_chapter(workspace, BOOK, number)
    save_chapter(workspace, seen, title=seen.title, markdown=text)


def choose_for_the_first(app, choice):
    app.menu_button[0].click(choice)
    return drawn(app)


def test_take_out_hits_the_chapter_that_it_named(visit, workspace):
    app = choose_for_the_first(visit(workspace, f"book?book={BOOK}"), "Take out")
    move_chapter(workspace, BOOK, 1, to=3)
    click(app, "Take out")
    assert titles(workspace) == ["The Marsh", "The Well"]


def test_move_hits_the_chapter_that_it_named(visit, workspace):
    app = choose_for_the_first(visit(workspace, f"book?book={BOOK}"), "Move")
    move_chapter(workspace, BOOK, 1, to=3)
    field(app.number_input, "Make it chapter").set_value(2)
    click(app, "Move")
    assert titles(workspace) == ["The Marsh", "The Ferry", "The Well"]


def test_lock_follows_a_moved_chapter_and_so_does_its_page(visit, workspace):
    app = visit(workspace, f"chapter?book={BOOK}&chapter=1")
    move_chapter(workspace, BOOK, 1, to=3)
    click(app, "Lock")
    assert titles(workspace, "locked") == ["The Ferry"]
    assert ">The Ferry</h1>" in words(app) and "Chapter 3 of 3" in words(app)


@pytest.mark.parametrize(("page", "label"), [("chapter", "Lock"), ("book", "Lock all")])
def test_a_version_that_was_never_shown_is_not_locked(visit, workspace, page, label):
    app = visit(workspace, f"{page}?book={BOOK}&chapter=1")
    save(workspace, 1, "Half a thought, from another tab.")
    assert "is now at version 2" in words(click(app, label))
    assert titles(workspace, "locked") == []


def test_going_back_sets_aside_no_version_that_was_never_shown(visit, workspace):
    save(workspace, 1, "The second.")
    app = visit(workspace, f"chapter?book={BOOK}&chapter=1&view=versions")
    save(workspace, 1, "The third.")
    assert "is now at version 3" in words(click(app, "Go back to version 1"))
    move_chapter(workspace, BOOK, 1, to=2)
    click(app, "Go back to version 2")
    assert [one.chapter.version for one in list_chapters(workspace, BOOK)] == [1, 2, 1]


def test_publishing_releases_only_the_text_that_was_shown(visit, workspace):
    freeze_chapters(workspace, BOOK, None)
    app = visit(workspace, f"book?book={BOOK}&view=publishing")
    move_chapter(workspace, BOOK, 1, to=3)
    choose_for_the_first(app, "Publish now")
    assert [release.version for release in releases(workspace, BOOK)] == [None, None, 1]

    save(workspace, 1, "Not meant for readers yet.")
    freeze_chapters(workspace, BOOK, [1])
    assert "has changed since you saw it" in words(choose_for_the_first(app, "Publish now"))
    assert releases(workspace, BOOK)[0].version is None
