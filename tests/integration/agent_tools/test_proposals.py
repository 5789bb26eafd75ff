"""A proposal acts on the chapter and version that it was made for, or on nothing."""

import pytest
from typer.testing import CliRunner

from agents.base import Action, AgentReply, Emotion
from deployments.runners import StackRunner
from inkreel.errors import Conflict
from operations.agent_tools.conversations import agree, consequences, talk
from operations.books.chapters import list_chapters, move_chapter, read_chapter, save_chapter
from operations.markets.queries import read_board
from operations.markets.watchlist import unwatch
from operations.messaging.messages import OWNER, add_message, message_of
from operations.publishing.releases import releases
from operations.runs.listing import list_runs
from operations.wiki.pages import open_wiki
from operations.wiki.reader_progress import ReaderProgress
from operations.writing.feedback import list_feedback
from tests.support.market_kit import open_market
from tests.support.pages import as_if_up
from tests.support.services.answers import using
from ui.cli.main import app


def proposed(workspace, agent, message="Please do.", **where):
    (action,) = talk(workspace, agent, message, **where).actions
    return action


def unlocked(workspace):
    listed = (one.chapter for one in list_chapters(workspace, "tale"))
    return [chapter.number for chapter in listed if chapter.version != chapter.locked_version]


def test_a_lock_follows_its_chapter_when_that_moves(shop):
    workspace = shop.workspace
    for number in (1, 2):
        shop.revise(number, f"Draft {number}.", lock=False)
    action = proposed(workspace, "teo", "lock tale 2")
    move_chapter(workspace, "tale", 2, to=1)
    assert "That chapter is now chapter 1." in consequences(workspace, "teo", action)
    assert agree(workspace, None, "teo", action).message == "Chapter 1 is locked."
    assert unlocked(workspace) == [2]


def test_the_printed_command_agrees_to_no_later_proposal(shop, monkeypatch):
    monkeypatch.setattr("ui.cli.agents.open_workspace", lambda: shop.workspace)
    for number in (1, 2):
        shop.revise(number, f"Draft {number}.", lock=False)

    def printed(message):
        said = CliRunner().invoke(app, ["chat", "teo", message]).stderr
        return said.partition("To agree: inkreel")[2].split()

    first, second = printed("lock tale 1"), printed("lock tale 2")
    assert CliRunner().invoke(app, first).exit_code and unlocked(shop.workspace) == [1, 2]
    assert not CliRunner().invoke(app, second).exit_code and unlocked(shop.workspace) == [1]


@pytest.mark.parametrize(("order", "relock"), [("lock", False), ("publish", True)])
def test_a_text_saved_since_is_neither_locked_nor_published(shop, order, relock):
    workspace = shop.workspace
    action = proposed(workspace, "teo", f"{order} tale 3")
    shop.revise(3, "Words that nobody has agreed to.", lock=relock)
    before = unlocked(workspace), releases(workspace, "tale")
    with pytest.raises(Conflict, match="Nothing was done"):
        agree(workspace, None, "teo", action)
    assert (unlocked(workspace), releases(workspace, "tale")) == before


def test_paid_work_goes_to_the_chapter_that_was_priced(shop, gemini):
    workspace = shop.workspace
    as_if_up(workspace)
    workspace.settings = workspace.settings.model_validate(
        {"narrator": "gemini", **gemini.settings}
    )
    action = proposed(workspace, "teo", "produce tale 2")
    move_chapter(workspace, "tale", 2, to=3)
    agree(workspace, StackRunner(workspace), "teo", action)
    assert [listed.chapter for listed in list_runs(workspace)] == [3]


def test_a_proposal_with_only_a_number_is_refused(shop):
    action = Action("publish", "Publish chapter 3 of tale", {"book": "tale", "chapter": 3})
    with shop.workspace.db.write() as session:
        reply = AgentReply("Shall I?", Emotion.THINKING, "teo", [action])
        add_message(session, message_of(reply, OWNER))
    with pytest.raises(Conflict, match="Ask again"):
        agree(shop.workspace, None, "teo", action)
    assert releases(shop.workspace, "tale")[2].version is None


@pytest.mark.parametrize(
    ("step", "number"),
    [(using("rewrite", chapter="1", feedback="Colder."), 1), (using("write"), 2)],
)
def test_arthur_does_not_write_over_what_was_saved_since(arthur, step, number):
    arthur.commission().write()
    workspace = arthur.workspace
    as_if_up(workspace)
    arthur.answers.script = [step]
    action = proposed(workspace, "arthur", book=arthur.book)
    seen, runs = read_chapter(workspace, arthur.book, number), len(list_runs(workspace))
    save_chapter(workspace, seen, title="Mine", markdown="My own.")
    with pytest.raises(Conflict, match="Nothing was done"):
        agree(workspace, StackRunner(workspace), "arthur", action)
    assert len(list_runs(workspace)) == runs and not list_feedback(workspace, arthur.book, number)


def test_vegas_note_stays_with_its_chapter(shop, openai):
    workspace = shop.workspace
    workspace.settings.llm = "openai"
    openai.answers.script = [using("note", book="tale", page="Key", text="Brass.", chapter="1")]
    action = proposed(workspace, "vega")
    move_chapter(workspace, "tale", 1, to=2)
    agree(workspace, None, "vega", action)
    (page,) = (
        p for p in open_wiki(workspace, ReaderProgress("tale")).search("Brass") if p.title == "Key"
    )
    assert [entry.chapter for entry in page.entries] == [2]


def test_dash_drops_no_namesake(tmp_path, tmp_path_factory, monkeypatch):
    with open_market(tmp_path, tmp_path_factory.getbasetemp(), monkeypatch) as market:
        market.watch("SAP", "SAP.DE")
        action = proposed(market.workspace, "dash", "drop SAP")
        unwatch(market.workspace, "SAP")
        with pytest.raises(Conflict, match="already"):
            agree(market.workspace, None, "dash", action)
        assert len(read_board(market.workspace).lines) == 1
