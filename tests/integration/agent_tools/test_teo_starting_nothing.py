"""When Teo starts nothing, he says so."""

import pytest

from deployments.runners import StackRunner
from operations.agent_tools.conversations import talk
from operations.runs.listing import list_runs
from tests.support.pages import as_if_up
from tests.support.services.answers import using

ENGLISH, CZECH = "I have started nothing.", "Nic jsem nespustil."
REQUESTS = [
    ("Can you produce chapter 2?", ENGLISH),
    ("Could you turn chapter 2 of Příliv into a video", ENGLISH),
    ("produce tale 9", ENGLISH),
    ("Yes", ENGLISH),
    ("Můžeš vyrobit kapitolu 2?", CZECH),
    ("udelas mi epizodu z druhe kapitoly?", CZECH),
    ("Zveřejni kapitolu 3", CZECH),
    ("Ano.", CZECH),
]


def say(workspace, message):
    as_if_up(workspace)
    return talk(workspace, "teo", message, runner=StackRunner(workspace)).message


@pytest.mark.parametrize("llm", ["none", "openai"])
def test_a_request_that_starts_nothing_is_told_so_in_its_language(shop, llm):
    shop.workspace.settings.llm = llm
    said = [(asked, say(shop.workspace, asked).splitlines()[0]) for asked, _ in REQUESTS]
    assert said == REQUESTS and not list_runs(shop.workspace)
    assert ENGLISH not in say(shop.workspace, "What waits?")


def test_with_no_model_he_gives_the_order_that_would_start_it(shop):
    assert say(shop.workspace, "Can you produce chapter 2?").endswith("say “produce BOOK 2”.")
    assert say(shop.workspace, "Zamkneš kapitolu 1?").endswith("„zamkni KNIHA 1“.")


def test_a_model_is_not_contradicted_when_its_tool_has_started_a_run(shop, openai):
    shop.workspace.settings.llm = "openai"
    openai.answers.script = [using("produce", chapter="2")]
    assert ENGLISH not in say(shop.workspace, "Can you produce chapter 2?")
    assert len(list_runs(shop.workspace)) == 1
