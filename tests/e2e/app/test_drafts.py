"""Drafts and their conflicts, without a browser. Each visit is a tab that stays open."""

import json

import pytest

from inkreel.text.diff import merge_changes
from models.queries.books import get_book
from operations.books.books import update_book
from operations.books.chapters import list_chapters, move_chapter, read_chapter, save_chapter
from operations.books.drafts import list_drafts, locate_draft
from operations.workflows.cast import EntityEdit, get_entity, save_entity
from tests.support.pages import click, drawn, field, words
from tests.support.studio_kit import Studio

EDITOR = "chapter?book=low-tide&chapter=2&view=edit"


@pytest.fixture
def workspace(tmp_path):
    (studio := Studio(tmp_path / "home")).revise(lock=False)
    return studio.workspace


def typed(app, label, text):
    field([*app.text_area, *app.text_input], label).set_value(text)
    return drawn(app)


def kept(workspace):
    return sorted(draft.text for draft in list_drafts(workspace))


def test_a_whole_chapters_draft_file_opens_against_the_version_that_it_edits(visit, workspace):
    first = read_chapter(workspace, "low-tide", 2)
    save_chapter(workspace, first, title="Renamed", markdown="Saved since.")
    held = {"version": 1, "title": first.title, "text": "Typed long ago."}
    (workspace.folder("drafts") / f"chapter-{first.chapter_id}.json").write_text(json.dumps(held))

    click(visit(workspace, EDITOR), "Save mine anyway")

    saved = read_chapter(workspace, "low-tide", 2)
    assert (saved.title, saved.text) == ("Renamed", "Typed long ago.")
    assert not list(workspace.home.glob("drafts/*"))


def test_a_tab_discards_only_its_own_typing_and_can_take_over_anothers(visit, workspace):
    typed(visit(workspace, EDITOR), "Text", "First tab.")
    second = typed(visit(workspace, EDITOR), "Text", "Second tab.")
    click(second, "Use it here")
    assert second.text_area[0].value == "First tab."
    assert kept(workspace) == ["First tab.", "First tab.", "Second tab."]

    click(second, "Discard").button(key="dialog-confirm").click()
    assert drawn(second).text_area[0].value == read_chapter(workspace, "low-tide", 2).text
    assert kept(workspace) == ["First tab.", "Second tab."]


def test_a_save_replaces_no_detail_unseen_and_untouched_ones_follow(visit, workspace):
    app = typed(visit(workspace, "book?book=low-tide&view=details"), "Blurb", "Mine.")
    update_book(workspace, "low-tide", blurb="Theirs.", author="Ilka")

    click(app, "Save")
    assert [shown.value for shown in app.code] == ["Theirs.", "Mine."]
    assert get_book(workspace, "low-tide").blurb == "Theirs."

    click(click(app, "Close"), "Save mine anyway")
    book = get_book(workspace, "low-tide")
    assert (book.blurb, book.author, kept(workspace)) == ("Mine.", "Ilka", [])


def test_a_dialog_shows_both_texts_in_place_of_saving_over_one(visit, workspace):
    save_entity(workspace, "low-tide", None, EntityEdit("Ilka"))
    app = click(visit(workspace, "book?book=low-tide&view=cast"), "Edit")
    typed(app, "How it speaks", "Mine")
    seen = get_entity(workspace, "low-tide", "Ilka")
    save_entity(workspace, "low-tide", seen, EntityEdit(voice="Theirs", look="Tall"))

    assert "<del>Theirs</del><ins>Mine</ins>" in words(click(app, "Save"))
    assert get_entity(workspace, "low-tide", "Ilka").voice == "Theirs"

    click(app, "Save mine anyway")
    saved = get_entity(workspace, "low-tide", "Ilka")
    assert (saved.voice, saved.look, kept(workspace)) == ("Mine", "Tall", [])


def test_home_lists_what_is_typed_until_the_author_discards_it(visit, workspace):
    app = click(visit(workspace, "canon?book=low-tide&view=documents"), "Add a section")
    click(typed(app, "Heading", "Tides"), "Cancel")

    drawn(app.switch_page("views/home.py"))
    assert [shown.value for shown in app.code] == ["Tides"]
    click(click(app, "Discard it"), "Discard")
    assert kept(workspace) == []


def test_keep_both_keeps_letters_that_come_with_the_click(visit, workspace):
    seen = read_chapter(workspace, "low-tide", 2)
    app = typed(visit(workspace, EDITOR), "Text", f"{seen.text}\n\nMine")
    save_chapter(workspace, seen, title=seen.title, markdown=f"Theirs.\n\n{seen.text}")
    drawn(app).text_area[0].set_value(f"{seen.text}\n\nMine, to the end.")
    click(app, "Keep both")
    assert app.text_area[0].value == f"Theirs.\n\n{seen.text}\n\nMine, to the end."


def test_homes_link_to_a_draft_follows_its_chapter(visit, workspace):
    typed(visit(workspace, EDITOR), "Text", "Not saved.")
    (draft,) = list_drafts(workspace)
    move_chapter(workspace, "low-tide", 2, to=3)
    query = {"book": "low-tide", "chapter": "3", "view": "edit"}
    assert locate_draft(workspace, draft) == ("chapter", query, ["Low Tide", "The Marsh"])
    move_chapter(workspace, "low-tide", 3, to=None)
    assert locate_draft(workspace, draft)[:2] == ("book", {"book": "low-tide", "view": "history"})
    assert [shown.value for shown in visit(workspace, "home").code] == ["Not saved."]


def test_lock_asks_about_typing_that_it_would_leave_out(visit, workspace):
    app = visit(workspace, EDITOR)
    app.text_area[0].set_value("Not saved.")
    assert "Chapter 2 has typing that is not saved" in words(click(app, "Lock"))
    assert list_chapters(workspace, "low-tide")[1].standing == "draft"

    click(app, "Lock the saved text")
    assert list_chapters(workspace, "low-tide")[1].standing == "locked"
    assert kept(workspace) == ["Not saved."]


@pytest.mark.parametrize(
    ("ours", "theirs", "both"),
    [
        ("A\nb\nc", "a\nb\nc\nd\n", "A\nb\nc\nd\n"),
        ("a\nb\nc\nmine", "a\nb\nc\ntheirs", "a\nb\nc\nmine\ntheirs"),
        ("a\nB\nc", "a\nB\nc\nd", "a\nB\nc\nd"),
        ("a\nmine\nc", "a\ntheirs\nc", None),
    ],
)
def test_changes_to_different_lines_are_both_kept(ours, theirs, both):
    assert merge_changes("a\nb\nc", ours, theirs) == both
