import pytest
from sqlmodel import select

from models.secrets import seal_series_concept
from models.tables import Decision, Run, Series
from models.workspace import Workspace
from operations.writing.concepts import unseal
from tests.support.stack import Stack, until

pytestmark = pytest.mark.stack

EPISODE = ("low-tide", "--chapter", 1)


def test_an_episode_backed_up_on_the_stack_goes_on_from_its_gate_elsewhere(
    stack_with_book, spy, tmp_path
):
    archive = tmp_path / "saved.zip"
    with stack_with_book() as first:
        with (workspace := Workspace(first.home)).db.read() as session:
            series = session.exec(select(Series)).one()
        seal_series_concept(workspace, series, "The tide never returns.")
        assert first.ask("produce", *EPISODE, "--scenes", "2-2")["gate"] == "segmentation"
        first.ask("approve", *EPISODE, "--gate", "segmentation")
        until(lambda: first.ask("status", *EPISODE)["gate"] == "scenes", "the second gate")
        until(lambda: first.flow_runs("produce-episode")[0]["state_name"] == "Suspended", "a rest")
        assert first.ask("backup", archive)["warnings"] == []
        assert "`inkreel up` is running" in first.run("restore", archive).stderr

    second = Stack(tmp_path / "new machine", **spy.variables)
    assert second.ask("restore", archive)["stopped_runs"] == []
    assert not (second.home / "prefect").exists()
    restored = Workspace(second.home)
    assert unseal(restored, series.slug, "series") == "The tide never returns."
    with second:
        assert second.ask("status", *EPISODE)["gate"] == "scenes"
        second.ask("approve", *EPISODE, "--gate", "scenes")
        until(lambda: second.ask("status", *EPISODE)["gate"] == "soundtrack", "the run to go on")
    with restored.db.read() as session:
        asked = [(decision.gate, decision.revision) for decision in session.exec(select(Decision))]
        assert asked == [("segmentation", 1), ("scenes", 1), ("soundtrack", 1)]
        assert session.exec(select(Run).filter_by(kind="produce")).one().made["narration"] == 2

    without_stack = Stack(tmp_path / "laptop", **spy.variables)
    without_stack.ask("restore", archive)
    without_stack.ask("approve", *EPISODE, "--gate", "scenes")
    assert without_stack.ask("produce", *EPISODE, "--yes")["status"] == "stored"
    assert len(spy.painted()) == 2
