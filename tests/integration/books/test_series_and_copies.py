"""What the author made for a book goes with it: to a series, into a copy, through a replan."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from sqlmodel import select

from models.queries.series import pronunciations_of
from models.tables import VisitorQuestion, WikiEntry, WikiPage
from models.tables.episodes import Pronunciation
from operations.books import books
from operations.books.history import restore_book
from operations.canon.findings import list_findings
from operations.wiki import edits
from operations.workflows.copy_book import duplicate_book
from operations.writing.commissions import start_replan
from operations.writing.concepts import unseal
from operations.writing.craft import read_craft, save_craft
from operations.writing.feedback import give_feedback, list_feedback
from operations.writing.plans import list_plans, save_plan

NOTES = {"She is afraid of the sea.", "Check the tides.", "A story of lamps."}


def entries(workspace, book):
    """Return whether each entry of the book's wiki is hidden, by its text."""
    series = books.series_of(workspace, book)
    edits.write_from_canon(workspace)
    query = select(WikiEntry).filter_by(retired_at=None).join(WikiPage)
    with workspace.db.read() as session:
        return {e.text: e.is_private for e in session.exec(query.filter_by(series_id=series.id))}


def pronounce(workspace, book, spoken):
    series = books.series_of(workspace, book)
    with workspace.db.write() as session:
        session.add(Pronunciation(series_id=series.id, written="Ilka", spoken=spoken))


def pronunciations(workspace, book):
    series = books.series_of(workspace, book)
    with workspace.db.read() as session:
        return pronunciations_of(session, series.id)


@pytest.fixture
def annotated(shop):
    workspace = shop.workspace
    edits.add_note(workspace, "tale", "Ilka", "She is afraid of the sea.", book="tale", chapter=1)
    edits.add_note(workspace, "tale", "Research", "Check the tides.")
    edits.add_note(workspace, "tale", "About", "A story of lamps.", chapter=0)
    pronounce(workspace, "tale", "Eelka")
    with workspace.db.write() as session:
        eyes = session.exec(select(WikiEntry).filter_by(text="Eye colour: grey")).one()
        series_id = session.get_one(WikiPage, eyes.page_id).series_id
        session.add(VisitorQuestion(series_id=series_id, text="Who is Ilka?", is_answered=True))
    edits.hide_entry(workspace, eyes.id)
    return shop


@pytest.mark.parametrize("name", ["Lights", "tale", "Harbour"])
def test_typing_a_series_name_keeps_the_wiki_the_questions_and_the_pronunciations(annotated, name):
    workspace = annotated.add_book("Another story.", slug="other", series="Harbour").workspace
    before = entries(workspace, "tale")
    books.update_book(workspace, "tale", series=name)
    series = books.series_of(workspace, "tale")
    assert (series.slug, series.is_implicit) == (name.lower(), False)
    assert entries(workspace, "tale") == before
    assert before["Eye colour: grey"] and before.keys() >= NOTES
    assert pronunciations(workspace, "tale") == {"Ilka": "Eelka"}
    assert {one.slug for one in books.list_series(workspace)} == {"harbour", series.slug}
    with workspace.db.read() as session:
        assert session.exec(select(VisitorQuestion)).one().series_id == series.id


def test_a_book_that_leaves_others_behind_takes_the_entries_of_its_own_chapters(annotated):
    workspace = annotated.add_book("Another story.", slug="other", series="tale").workspace
    books.update_book(workspace, "tale", series="Lights")
    moved, left = entries(workspace, "tale"), entries(workspace, "other")
    assert moved["Eye colour: grey"] and moved.keys() & NOTES == {"She is afraid of the sea."}
    assert left.keys() & NOTES == {"Check the tides.", "A story of lamps."}
    assert pronunciations(workspace, "tale") == pronunciations(workspace, "other") != {}


def test_what_clashes_with_the_new_series_waits_in_the_old_one(annotated):
    workspace = annotated.add_book("Another story.", slug="other", series="Harbour").workspace
    pronounce(workspace, "other", "Illka")
    books.update_book(workspace, "tale", series="Harbour")
    assert pronunciations(workspace, "tale") == {"Ilka": "Illka"}
    books.update_book(workspace, "tale", series="tale")
    assert pronunciations(workspace, "tale") == {"Ilka": "Eelka"}


def test_a_renamed_series_keeps_its_concept_and_craft_and_frees_its_name(arthur):
    workspace, book = arthur.commission().workspace, arthur.book
    old = books.series_of(workspace, book).slug
    concept = unseal(workspace, old, "series")
    save_craft(workspace, book, read_craft(workspace, book)[-2], "Short sentences.")
    books.update_book(workspace, book, series="Mill Tales")
    arthur.commission(series=old)
    assert unseal(workspace, "mill-tales", "series") == concept
    assert read_craft(workspace, book)[-2].text == "Short sentences."
    assert read_craft(workspace, arthur.book)[-2].text == ""


def test_a_copy_has_the_canon_with_its_answers_the_wiki_and_the_pronunciations(annotated):
    workspace = annotated.workspace
    annotated.claim(("Ilka", "eye colour", "brown", 2))
    standings, findings = annotated.claim_statuses(), len(annotated.findings())
    wiki = entries(workspace, "tale")
    annotated.book = duplicate_book(workspace, "tale").slug
    books.delete_book(workspace, "tale")
    assert annotated.claim_statuses() == standings and len(standings) == 5
    assert len(list_findings(workspace, annotated.book)) == findings == 1
    assert entries(workspace, annotated.book) == wiki
    assert pronunciations(workspace, annotated.book) == {"Ilka": "Eelka"}


def test_arthur_goes_on_in_a_copy_and_reads_nothing_twice(arthur):
    workspace, book = arthur.commission().workspace, arthur.book
    arthur.write()
    arthur.lock(1)
    give_feedback(workspace, book, 2, "More rain.")
    save_craft(workspace, book, read_craft(workspace, book)[-1], "Short sentences.")
    series = books.series_of(workspace, book).slug
    concepts = [unseal(workspace, series, name) for name in ("series", book)]
    prompt, plans = arthur.prompt(2), [planned.plan for planned in list_plans(workspace, book)]

    copy = arthur.book = duplicate_book(workspace, book).slug
    books.delete_book(workspace, book)
    books.delete_series(workspace, series)

    asked = len(arthur.answers.questions)
    arthur.lock(1)
    assert len(arthur.answers.questions) == asked
    assert [planned.plan for planned in list_plans(workspace, copy)] == plans
    assert [unseal(workspace, copy, name) for name in ("series", copy)] == concepts
    assert [given.text for given in list_feedback(workspace, copy, 2)] == ["More rain."]
    assert arthur.prompt(2) == prompt and "Short sentences." in prompt


def test_a_replan_keeps_the_owners_beats_and_put_back_restores_the_others(arthur):
    workspace, book = arthur.commission(chapters=5).workspace, arthur.book
    arthur.write()
    for number in (3, 5):
        seen = arthur.chapter(number)
        save_plan(workspace, seen, replace(seen.plan, beats=(f"The otter, part {number}.",)))
    before, then = [planned.plan for planned in list_plans(workspace, book)], datetime.now(UTC)

    start_replan(workspace, arthur.runner, book, 3, "Sink the ferry.")

    after = [planned.plan for planned in list_plans(workspace, book)]
    are_kept = [new == old for new, old in zip(after, before, strict=True)]
    assert are_kept == [True, False, True, False, True]
    assert "The otter, part 3." in arthur.last_prompt("chapters")
    restore_book(workspace, book, then)
    assert [planned.plan for planned in list_plans(workspace, book)] == before


def test_put_back_restores_beats_that_the_owner_replaced(arthur):
    workspace, seen, then = arthur.commission().workspace, arthur.chapter(1), datetime.now(UTC)
    save_plan(workspace, seen, replace(seen.plan, beats=("The otter.",)))
    later = datetime.now(UTC)
    restore_book(workspace, arthur.book, then)
    assert arthur.chapter(1).plan == seen.plan
    restore_book(workspace, arthur.book, later)
    assert arthur.chapter(1).plan.beats == ("The otter.",)
