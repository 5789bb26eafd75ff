import socket
import subprocess
import sys

import httpx
import psutil
import pytest

from deployments.flow_registry import deployment_of
from inkreel.machine import BUNDLE
from inkreel.processes import is_running
from models.tables import RunKind
from tests.support.stack import Stack, until

pytestmark = pytest.mark.stack

EPISODE = ("low-tide", "--chapter", 1)


def test_a_busy_port_is_named(tmp_path):
    stack = Stack(tmp_path / "home")
    with socket.create_server(("127.0.0.1", stack.prefect_port)):
        ran = stack.run("up", "--port", stack.port, "--prefect-port", stack.prefect_port)
    assert ran.returncode == 1
    assert f"Port {stack.prefect_port}" in ran.stderr and "--prefect-port" in ran.stderr


def test_prefect_does_not_listen_beyond_this_machine_without_a_password(tmp_path):
    stack = Stack(tmp_path / "home")
    ran = stack.run("up", "--port", stack.port, "--prefect-host", "0.0.0.0")
    assert ran.returncode == 1 and "INKREEL_PREFECT_AUTH" in ran.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot press Ctrl-C on Windows")
def test_the_stack_keeps_to_itself_mends_itself_and_ends_whole(stack_with_book):
    with stack_with_book() as stack:
        assert stack.app in (said := stack.log.read_text("utf-8")) and stack.prefect in said
        assert "already running" in stack.run("up").stderr
        listening = {
            connection.laddr.ip
            for process in stack.processes()
            for connection in process.net_connections()
            if connection.status == psutil.CONN_LISTEN
        }
        assert listening == {"127.0.0.1"}
        for stranger in ({"Origin": "http://elsewhere.example"}, {"Host": "elsewhere.example"}):
            asked = httpx.post(f"{stack.prefect}/api/flows/", json={"name": "x"}, headers=stranger)
            assert asked.status_code == 403

        def deployments():
            found = stack.api("POST", "deployments/filter", {})
            return {(d["id"], d["name"], d["work_pool_name"], d["work_queue_name"]) for d in found}

        registered = deployments()
        on_cpu = {deployment_of(kind).partition("/")[2] for kind in RunKind}
        on_cpu |= {"arthur", "dash", "vega", "backup", "sync"}
        assert {d[1:3] for d in registered} == {("gpu", "gpu"), *((n, "cpu") for n in on_cpu)}
        prefect = {"PREFECT_API_URL": f"{stack.prefect}/api", "PREFECT_HOME": str(stack.home / "x")}
        subprocess.run(
            [sys.executable, "-m", "prefect", "--no-prompt", "deploy", "--all"],
            cwd=BUNDLE,
            env=stack.environment | prefect | {"DO_NOT_TRACK": "1"},
            check=True,
        )
        assert deployments() == registered

        for part in stack.process.children():
            if {"deployments.stack.prefect_server", "cpu"} & set(part.cmdline()):
                part.kill()
        assert stack.ask("lock", "low-tide", "--all")["warnings"] == []
        assert stack.ask("search", "candle", "--limit", 1)[0]["chapter"] == 1
        assert stack.log.read_text("utf-8").count("was started again") == 2

        processes = stack.processes()
        assert stack.interrupt() == 0
        assert not any(map(is_running, processes))


def test_runs_are_answered_retried_and_cancelled_through_prefect(stack_with_book, spy):
    with stack_with_book() as stack:

        def flow_run(state):
            def look():
                return [r for r in stack.flow_runs("produce-episode") if r["state_name"] == state]

            return until(look, f"a {state} run")[0]

        def resume(run, **answer):
            return stack.api("POST", f"flow_runs/{run['id']}/resume", {"run_input": answer})[
                "status"
            ]

        stack.ask("produce", *EPISODE, "--scenes", "3-3")
        run = flow_run("Suspended")
        assert run["name"] == "low-tide, chapter 1"
        assert resume(run, gate="scenes-rev-1", answer="approve") == "REJECT"
        assert resume(run) == "REJECT"

        (spy.folder / "break").touch()
        until(lambda: resume(run, answer="approve") == "ACCEPT", "the answer to be taken")
        assert flow_run("Failed")["id"] == run["id"]
        failed = stack.ask("status", *EPISODE)
        assert "The paint ran out." in failed["run"]["error"]
        assert [scene["status"] for scene in failed["scenes"]][:2] == [
            "image_done",
            "narration_done",
        ]

        (spy.folder / "break").unlink()
        retry = {"state": {"type": "SCHEDULED", "name": "AwaitingRetry"}}
        stack.api("POST", f"flow_runs/{run['id']}/set_state", retry)
        flow_run("Suspended")
        waiting = stack.ask("status", *EPISODE)
        assert (waiting["gate"], len(spy.painted())) == ("scenes", 3)
        shown = {artifact["type"] for artifact in stack.api("POST", "artifacts/filter", {})}
        assert shown >= {"progress", "markdown"}

        stack.ask("cancel", waiting["run"]["id"])
        flow_run("Cancelled")
        assert stack.ask("status", *EPISODE)["gate"] == "scenes"

        processes = stack.processes()
        stack.process.kill()
        until(lambda: not any(map(is_running, processes)), "the parts to follow a killed `up`", 30)
