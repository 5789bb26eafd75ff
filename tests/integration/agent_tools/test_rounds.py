"""Rounds, their ticks, and Teo."""

from datetime import UTC, datetime, timedelta

import pytest

from deployments.runners import StackRunner
from inkreel.errors import Conflict, InvalidInput
from models.tables import RunState
from models.tables.columns import now
from operations.agent_tools import arthur
from operations.agent_tools.briefing import give_briefing
from operations.agent_tools.conversations import agree, talk
from operations.agent_tools.rounds import observe, run_scheduled_round
from operations.books.books import update_book
from operations.publishing.releases import parse_time, publish_chapters
from operations.runs import schedules
from operations.runs.listing import list_runs
from operations.runs.queue import update_run
from operations.writing.feedback import give_feedback
from tests.support.pages import as_if_up


def kinds(filed):
    return [news.key.split(":")[1] for news in filed]


def test_arthurs_news_is_filed_once_and_told_once(shop, monkeypatch):
    workspace = shop.workspace
    shop.revise(1, "A new draft.", lock=False)
    give_feedback(workspace, "tale", 2, "Colder.")
    assert sorted(kinds(observe(workspace, "arthur"))) == ["feedback", *["unproduced"] * 3]
    first = give_briefing(workspace)
    assert len(first.notifications) == 4 and "feedback on chapter 2" in first.message
    assert not observe(workspace, "arthur")
    monkeypatch.setattr(arthur, "now", lambda: now() + timedelta(days=4))
    assert kinds(observe(workspace, "arthur")) == ["idle"]
    second = give_briefing(workspace)
    assert "lain for 4 days" in second.message and "feedback" not in second.message
    assert give_briefing(workspace).notifications == []
    with pytest.raises(InvalidInput, match="makes no rounds"):
        observe(workspace, "teo")


def test_a_night_of_missed_ticks_is_one_round(shop):
    night = [now() - timedelta(hours=hours) for hours in range(8, 0, -1)]
    assert [run_scheduled_round(shop.workspace, "arthur", due) for due in night] == [True] + [
        False
    ] * 7
    assert run_scheduled_round(shop.workspace, "arthur", now())


def test_missed_rounds_go_by_the_owners_clock(shop, monkeypatch):
    shop.workspace.settings.time_zone = "Europe/Prague"

    def missed_at(hour, minute):
        monkeypatch.setattr(
            schedules, "now", lambda: datetime(2030, 7, 1, hour, minute, tzinfo=UTC)
        )
        return schedules.missed_rounds(shop.workspace)

    assert missed_at(5, 41) == [] == missed_at(5, 49)
    assert missed_at(5, 59) == ["dash"]
    assert missed_at(6, 1) == ["dash", "arthur", "vega"]


def test_a_failed_round_is_news_once_a_day(shop):
    for _ in range(2):
        with pytest.raises(InvalidInput):
            run_scheduled_round(shop.workspace, "sync", now())
    (news,) = give_briefing(shop.workspace).notifications
    assert "INKREEL_SYNC_DIR" in news["text"]


def test_with_no_model_teo_takes_orders_as_people_give_them(shop):
    def say(message):
        return talk(shop.workspace, "teo", message)

    update_book(shop.workspace, "tale", title="Příliv a odliv")
    orders = (
        "Publish chapter 3 of tale",
        "publish Příliv a odliv, chapter 3.",
        "Zveřejni kapitolu 3",
    )
    for order in orders:
        assert [action.label for action in say(order).actions] == ["Publish chapter 3 of tale"]
    assert "agree teo" in say("Yes!").message
    assert not say("Publish chapter 3 of tale?").actions
    assert say("Which chapters are published?").message.splitlines() == [
        "- tale, chapters 1–2: Published",
        "- tale, chapter 3: Not published",
    ]
    assert say("Any contradictions?").message == "No finding is open."
    publish_chapters(shop.workspace, "tale", [3], parse_time("2100-07-01 18:00"))
    assert "not on 2100-07-01 18:00 as scheduled" in say(orders[0]).actions[0].label


def test_teo_starts_what_is_free_and_asks_before_what_costs(shop, gemini):
    workspace, runner = shop.workspace, StackRunner(shop.workspace)
    assert "not running" in talk(workspace, "teo", "produce tale 1").message
    as_if_up(workspace)
    assert "run 1" in talk(workspace, "teo", "Produce chapter 1.", runner=runner).message
    workspace.settings = workspace.settings.model_validate(
        {"narrator": "gemini", **gemini.settings}
    )
    (action,) = talk(workspace, "teo", "produce tale 2", runner=runner).actions
    assert "Estimated cost" in action.label and len(list_runs(workspace)) == 1
    with pytest.raises(Conflict, match="not running"):
        agree(workspace, None, "teo", action)
    assert "run 2" in agree(workspace, runner, "teo", action).message
    with pytest.raises(Conflict, match="no such proposal"):
        agree(workspace, runner, "teo", action)
    update_run(workspace, 1, state=RunState.FAILED, error="The voice is missing.")
    briefing = give_briefing(workspace)
    assert "(run 1): The voice is missing." in briefing.message and briefing.emotion == "concerned"
