"""Commissions, sealed concepts and adoption."""

import pytest
from sqlalchemy.exc import IntegrityError
from sqlmodel import select

from inkreel.errors import Conflict, InkreelError, InvalidInput, ProviderError
from models.tables import Secret
from operations.books import books, importing
from operations.workflows.adoption import adopt, estimate_adoption
from operations.workflows.cast import list_entities
from operations.workflows.manage_runs import list_runs, retry_run
from operations.writing.commissions import start_arc, start_replan
from operations.writing.concepts import list_concepts, unseal
from operations.writing.plans import list_plans
from tests.support.arthur_kit import Office, block, files_with
from tests.support.services.novelist import MARKER
from tests.support.services.openai_server import error
from tests.support.story import write_story

SERIES = "the-salt-road"


def test_a_commission_gives_editable_records_and_sealed_concepts(office):
    office.commission(chapters=10, genre="Sci-Fi")
    workspace = office.workspace
    assert office.book == "the-drowned-bell" and books.get_book(workspace, office.book).blurb
    assert [p.plan.title for p in list_plans(workspace, office.book)] == [
        f"Weir {number}" for number in range(1, 11)
    ]
    assert len(list_entities(workspace, office.book)) == 5
    assert all('<guide layer="rules">' in q.text for q in office.answers.questions)
    assert "science-fiction" in office.answers.questions[0].instructions
    assert [sealed.name for sealed in list_concepts(workspace, SERIES)] == ["series", office.book]
    assert "The unknown danger" in unseal(workspace, SERIES, "series")
    assert MARKER in office.last_asked("chapters") and not files_with(workspace.home, MARKER)
    with pytest.raises(IntegrityError, match="never replaced"), workspace.db.write() as session:
        session.exec(select(Secret)).first().key = "00"


def test_a_sequel_keeps_the_series_concept_and_follows_its_arc(office):
    office.commission(series="Mill Tales", concept=f"The miller is {MARKER} himself.")
    workspace, sealed = office.workspace, next(office.workspace.home.rglob("series_concept.md.enc"))
    before = sealed.read_bytes()
    with pytest.raises(Conflict, match="never replaced"):
        office.commission(series="mill-tales", concept="Another.")
    start_arc(workspace, office.runner, "mill-tales", (2, 3))
    office.commission("More boats.", series="mill-tales")
    asked = office.last_asked("twists")
    assert "The miller is" in asked and "An arc of books 2 to 3" in asked and "More boats." in asked
    assert sealed.read_bytes() == before and not office.answers.asked_for("the_unknown_danger")
    assert not files_with(workspace.home, MARKER)


def test_a_failed_commission_goes_on_where_it_stopped(office):
    office.answers.instead["chapters"] = [{"chapters": []}] * 3
    with pytest.raises(ProviderError, match="must have 3"):
        office.commission()
    office.commission()
    assert len(books.list_books(office.workspace)) == 1
    assert [len(office.answers.asked_for(f)) for f in ("the_unknown_danger", "blurb")] == [1, 1]


def test_the_owners_concept_can_be_given_again_after_a_failure(office):
    office.answers.instead["blurb"] = ["No."] * 3
    with pytest.raises(ProviderError):
        office.commission(concept="The miller did it.")
    office.commission(concept="The miller did it.")
    assert len(books.list_series(office.workspace)) == len(books.list_books(office.workspace)) == 1


def test_a_failed_commission_never_overwrites_a_later_plan(office):
    office.answers.instead["chapters"] = ["No."] * 3
    with pytest.raises(ProviderError):
        office.commission()
    start_replan(office.workspace, office.runner, "the-drowned-bell", 5)
    retry_run(office.workspace, office.runner, 1)
    assert len(list_plans(office.workspace, "the-drowned-bell")) == 5


def test_neither_a_blurb_nor_a_servers_error_can_quote_a_secret(office):
    secret = f"The miller drowned his own brother under the wheel for the sake of {MARKER}."

    def spoiling(question):
        return {**office.answers.usual(question), "blurb": secret}

    office.answers.instead["blurb"] = [spoiling]
    office.commission(series="Mill", concept=secret)
    assert "copies from a secret" in office.last_asked("blurb")

    office.server.faults = [None, error(400, f"Bad input near 'the bell is {MARKER}.'")]
    with pytest.raises(ProviderError, match=r"Bad input near \[sealed\]"):
        office.write()
    assert not files_with(office.workspace.home, MARKER)


def test_a_lost_or_foreign_concept_is_never_written_over(office):
    office.commission()
    sealed = next(office.workspace.home.rglob("series_concept.md.enc"))
    sealed.write_bytes(sealed.read_bytes()[:-1])
    with pytest.raises(InkreelError, match="damaged"):
        office.commission(series=SERIES)
    (other := sealed.parents[1] / "old").mkdir()
    sealed.rename(other / sealed.name)
    with pytest.raises(InkreelError, match="missing"):
        office.commission(series=SERIES)
    with pytest.raises(Conflict, match="no key for it"):
        office.commission(series="old")


def test_a_series_and_its_concept_outlive_its_only_book(office):
    office.commission()
    with office.workspace.db.write() as session:
        books.add_book(session, "other", title="Other", language="en", series="Elsewhere")
    books.update_book(office.workspace, office.book, series="Elsewhere")
    assert MARKER in unseal(office.workspace, "elsewhere", office.book)
    assert MARKER in unseal(office.workspace, SERIES, "series")
    books.delete_series(office.workspace, SERIES)
    assert "[sealed]" in office.prompt(1)
    books.delete_book(office.workspace, office.book)
    assert not list(office.workspace.home.rglob("*.enc"))


def test_replanning_starts_from_what_is_written(office):
    office.commission(chapters=4).write()
    start_replan(office.workspace, office.runner, office.book, 2, "Sink the ferry.")
    titles = [planned.plan.title for planned in list_plans(office.workspace, office.book)]
    assert titles == ["Weir 1", "Anew 2", "Anew 3"]
    assert all(part in office.last_asked("chapters") for part in ("Summary of End 1", "Sink the"))


def test_an_imported_book_is_read_only_once_it_is_adopted(gemini, tmp_path, impatient):
    office = Office(tmp_path, gemini, llm="gemini", embedder="gemini")
    workspace, office.book = office.workspace, "low-tide"
    importing.import_manuscript(workspace, importing.read(write_story(tmp_path)), name="story.md")
    office.lock(1, 2, 3)
    assert block(office.prompt(3), "previous_ending").endswith("in the castle.")
    with pytest.raises(Conflict, match="inkreel adopt low-tide"):
        office.write()
    assert "reading $" in estimate_adoption(workspace, "low-tide").sentence
    assert not office.answers.questions

    adopt(workspace, office.runner, "low-tide", "fantasy")
    start_replan(workspace, office.runner, "low-tide", 1)
    assert office.write().notes[0].startswith("Estimated cost")
    assert "white with heat" in block(office.last_asked(), "handoff")
    assert office.chapter(4).standing == "draft"


@pytest.mark.parametrize(
    ("order", "explanation"),
    [
        ({"premise": " "}, "premise is empty"),
        ({"chapters": 0}, "1 to 120"),
        ({"words": 5}, "100 to"),
    ],
)
def test_a_bad_order_stores_nothing(office, order, explanation):
    with pytest.raises(InvalidInput, match=explanation):
        office.commission(series="Mill", **order)
    assert not books.list_series(office.workspace) and not office.server.requests


def test_arthur_asks_for_a_model_and_says_when_it_is_down(office):
    office.workspace.settings.llm = "none"
    with pytest.raises(InvalidInput, match="inkreel init"):
        office.commission()
    office.workspace.settings.llm = "openai"
    office.server.faults = [error(500, "Broken.")] * 5
    with pytest.raises(ProviderError, match="Broken"):
        office.commission()
    retry_run(office.workspace, office.runner, list_runs(office.workspace)[0].run.id)
    assert books.list_books(office.workspace)[0].chapters == 3
