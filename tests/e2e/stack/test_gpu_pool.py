import subprocess
from itertools import pairwise

import httpx
import psutil
import pytest

from inkreel.processes import kill_all
from tests.support.stack import COMMAND, until

pytestmark = pytest.mark.stack


def test_queued_episodes_take_turns_on_a_gpu_worker_that_has_no_workspace(
    stack_with_book, spy, tmp_path
):
    stack = stack_with_book(
        "--no-gpu-worker",
        INKREEL_STORE=f"file://{tmp_path.as_posix()}/share",
        INKREEL_PREFECT_AUTH="author:a long secret",
    )
    elsewhere = {**stack.environment, "INKREEL_HOME": str(tmp_path / "desktop")}
    join = [*COMMAND, "worker", "gpu", "--api", stack.prefect]

    def status(chapter):
        return stack.ask("status", "low-tide", "--chapter", chapter)

    with stack:
        assert httpx.get(f"{stack.prefect}/api/admin/version").status_code == 401
        stranger = subprocess.run(
            join, env=elsewhere | {"INKREEL_PREFECT_AUTH": "a:b"}, capture_output=True, text=True
        )
        assert stranger.returncode == 1 and "INKREEL_PREFECT_AUTH" in stranger.stderr

        worker = psutil.Popen(join, env=elsewhere)
        try:
            stack.ask(
                "project", "low-tide", "--skip", "scenes", "--skip", "soundtrack", "--skip", "final"
            )
            assert [queued["chapter"] for queued in stack.ask("queue", "low-tide")] == [1, 2, 3]
            until(
                lambda: all(status(n)["gate"] == "segmentation" for n in (3, 2, 1)), "three gates"
            )
            for chapter in (2, 3):
                stack.ask("approve", "low-tide", "--chapter", chapter, "--gate", "segmentation")
            for chapter in (2, 3):
                assert stack.ask("produce", "low-tide", "--chapter", chapter)["status"] == "stored"
        finally:
            kill_all([*worker.children(recursive=True), worker])
            worker.wait()
        assert status(1)["gate"] == "segmentation"
        jobs = sorted(
            (ctx["start_time"], ctx["end_time"]) for ctx in stack.flow_runs("generate-media")
        )

    assert len(jobs) == 4  # the pictures and the music of two episodes
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(jobs))
    assert {picture["home"] for picture in spy.painted()} == {str(tmp_path / "desktop")}
    assert len({picture["pid"] for picture in spy.painted()}) == 2
    assert not list((tmp_path / "desktop").rglob("*.sqlite3"))
    assert not list((tmp_path / "share").iterdir())
