"""A real client, over the pipes of a real `inkreel mcp`, with no stack."""

import json
import os
import subprocess
from pathlib import Path

import psutil
import pytest

from inkreel.processes import is_running, kill_all
from models.tables import RunState
from operations.runs.queue import get_run
from tests.support.mcp_kit import over_stdio
from tests.support.stack import COMMAND, until
from tests.support.studio_kit import Studio

EPISODE = {"book": "low-tide", "chapter": 1}
SMALL = {"INKREEL_FRAME_SIZE": "128x72"}


@pytest.fixture
def studio(tmp_path):
    studio = Studio(tmp_path / "Žofie’s home")
    studio.revise(lock=False)
    return studio


def command(studio, *arguments):
    variables = os.environ | {"INKREEL_HOME": str(studio.workspace.home)}
    ran = subprocess.run([*COMMAND, *arguments, "--json"], env=variables, capture_output=True)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def test_a_client_takes_a_chapter_from_lock_to_stored_episode(studio):
    workspace = studio.workspace
    with over_stdio(workspace.home, SMALL) as ask:
        assert "not locked" in ask.refusal("produce", **EPISODE)
        assert ask.follow(ask("lock", **EPISODE))["result"]["locked"] == [1]
        assert "ferry" in ask("search", query="a boat leaves the harbour")[0]["text"]
        started = ask("produce", **EPISODE, scenes="2-2")
        assert started["run"]["state"] == "queued"
        assert ask("produce", **EPISODE)["run_id"] == started["run_id"]
    # The client has hung up, and the run goes on.
    until(lambda: get_run(workspace, started["run_id"]).state is RunState.FINISHED, "the run")

    with over_stdio(workspace.home, SMALL, mode="legacy") as ask:
        assert ask("list_gates") == [EPISODE | {"gate": "segmentation", "revision": 1}]
        assert "stale" in ask.refusal("approve", **EPISODE, gate="segmentation", revision=7)
        standing = ask("status", **EPISODE)
        for gate in ("segmentation", "scenes", "soundtrack", "final"):
            assert standing["gate"] == gate
            answered = ask("approve", **EPISODE, gate=gate, revision=standing["revision"])
            standing = ask.follow(answered)["result"]
        assert ask("produce", **EPISODE)["run_id"] is None
        assert command(studio, "ledger", "--face", "cli")[0]["outcome"] == "running"

    assert (Path(standing["output"]) / "episode_1.mp4").stat().st_size > 10_000
    assert standing == command(studio, "status", "low-tide", "--chapter", "1")
    rows = command(studio, "ledger", "--face", "mcp", "--limit", "200")[::-1]
    assert [
        (row["what"], row["details"].get("gate"), row["outcome"])
        for row in rows
        if row["what"] in ("lock", "approve")
    ] == [
        ("lock", None, "done"),
        ("approve", "segmentation", "refused"),
        *(("approve", gate, "done") for gate in ("segmentation", "scenes", "soundtrack", "final")),
    ]
    assert all(row["who"] == "owner" and row["details"]["client"] for row in rows)
    assert "harbour" not in json.dumps(rows)
    servers = [row for row in command(studio, "ledger", "--face", "cli") if row["what"] == "mcp"]
    assert [row["outcome"] for row in servers] == ["done", "done"]


def test_a_background_run_can_be_cancelled_and_its_death_is_noticed(studio):
    def process_of(started):
        return psutil.Process(get_run(studio.workspace, started["run_id"]).process_id)

    studio.revise()
    with over_stdio(studio.workspace.home, SMALL) as ask:
        process = process_of(started := ask("produce", **EPISODE, yes=True))
        ask("cancel", run_id=started["run_id"])
        assert ask.follow(started)["state"] == "cancelled"
        until(lambda: not is_running(process), "its process to end")

        process = process_of(started := ask("produce", **EPISODE, yes=True))
        kill_all([process, *process.children(recursive=True)])
        assert "cut off" in ask.follow(started)["error"]

        process = process_of(started := ask("produce", **EPISODE, yes=True))
        ask("cancel", run_id=started["run_id"])
        kill_all([process, *process.children(recursive=True)])
        assert ask.follow(started)["state"] == "cancelled"
