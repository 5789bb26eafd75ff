import pytest
from sqlmodel import select

from models.tables import Decision, Recording, SoundtrackTake
from models.workspace import Workspace
from tests.support.stack import until

pytestmark = pytest.mark.stack

EPISODE = ("low-tide", "--chapter", 1)


def test_a_stack_killed_at_a_gate_and_in_a_gpu_job_repeats_nothing(stack_with_book, spy):
    stack = stack_with_book()
    with stack:
        assert stack.ask("produce", *EPISODE, "--scenes", "3-3")["gate"] == "segmentation"
        until(lambda: stack.flow_runs("produce-episode")[0]["state_name"] == "Suspended", "a gate")

    (spy.folder / "hold").touch()
    with stack:
        assert stack.ask("status", *EPISODE)["revision"] == 1
        stack.ask("approve", *EPISODE, "--gate", "segmentation")
        until((spy.folder / "held").exists, "the second picture to begin")
    assert len(spy.painted()) == 1

    (spy.folder / "hold").unlink()
    with stack:
        until(lambda: stack.ask("status", *EPISODE)["gate"] == "scenes", "the run to go on unasked")
        stack.ask("approve", *EPISODE, "--gate", "scenes")
        assert stack.ask("produce", *EPISODE, "--yes")["status"] == "stored"

    seeds = [picture["seed"] for picture in spy.painted()]
    assert len(seeds) == len(set(seeds)) == 3
    with Workspace(stack.home).db.read() as session:
        asked = [(decision.gate, decision.revision) for decision in session.exec(select(Decision))]
        assert asked == [("segmentation", 1), ("scenes", 1), ("soundtrack", 1), ("final", 1)]
        assert len(session.exec(select(Recording)).all()) == 3
        assert len(session.exec(select(SoundtrackTake)).all()) == 1
    assert len(list(stack.home.glob("media/assets/speech/*/*.flac"))) == 7
