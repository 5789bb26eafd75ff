import pytest

from tests.support.mcp_kit import over_stdio

pytestmark = pytest.mark.stack
EPISODE = {"book": "low-tide", "chapter": 2}


def test_one_run_waits_at_each_gate_for_the_assistants_answer(stack_with_book):
    with stack_with_book() as stack, over_stdio(stack.home, stack.environment) as ask:
        started = ask("produce", **EPISODE, scenes="2-2")
        run = ask.follow(started)
        assert (run["state"], run["result"]["gate"]) == ("waiting", "segmentation")

        answered = ask("approve", **EPISODE, gate="segmentation")
        assert answered["run_id"] == started["run_id"]
        assert ask.follow(answered)["result"]["gate"] == "scenes"

        run = ask.follow(ask("produce", **EPISODE, yes=True))
        assert run["id"] == started["run_id"] and run["result"]["output"]
        assert ("up", "running") in [(row["what"], row["outcome"]) for row in stack.ask("ledger")]
