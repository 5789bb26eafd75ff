"""Running flows in the background without the stack: each in a process of its own.

That process outlives whoever started it, and ends with its run. Run as a module, this is it.
"""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil
from filelock import FileLock

from deployments.runners.local import LocalRunner, close_run
from deployments.temporary_server.process import stop_server
from inkreel.errors import InkreelError, NotFound
from inkreel.processes import end, spawn
from models.workspace import Workspace
from operations.runs.lifecycle import CANCELLED
from operations.runs.queue import get_run, update_run

_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_TO_STOP_BY_ITSELF = 10
_MAX_LOG_BYTES = 1_000_000


class DetachedRunner:
    """Returns at once, unlike the local runner. The run's row shows how it goes."""

    on_stack = False

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def start(self, run_id: int) -> None:
        try:
            process = self._spawn(run_id)
        except Exception as error:
            close_run(self._workspace, run_id, error)
            raise
        threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie
        update_run(self._workspace, run_id, process_id=process.pid)

    def _spawn(self, run_id: int) -> subprocess.Popen[bytes]:
        log = self._workspace.folder("prefect") / "background.log"
        is_long = log.exists() and log.stat().st_size > _MAX_LOG_BYTES
        with log.open("wb" if is_long else "ab") as output:
            return spawn(
                [sys.executable, "-P", "-m", "deployments.runners.detached", str(run_id)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env={**os.environ, "INKREEL_HOME": str(self._workspace.home), "PYTHONUTF8": "1"},
            )


def main() -> None:
    workspace, run_id = Workspace(), int(sys.argv[1])
    threading.Thread(target=_end_when_cancelled, args=(workspace, run_id), daemon=True).start()
    # Episodes take turns, as each may want the whole GPU. Nothing else need wait for them.
    lane = "episodes" if get_run(workspace, run_id).episode_id else "books"
    with FileLock(workspace.folder("locks") / f"background-{lane}.lock"), suppress(InkreelError):
        LocalRunner(workspace).start(run_id)  # its row tells of a failure


def _end_when_cancelled(workspace: Workspace, run_id: int) -> None:
    """A flow notices between two pieces of work. One long piece must not keep it going."""
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        try:
            if (run := get_run(workspace, run_id)).state in CANCELLED:
                time.sleep(_SECONDS_TO_STOP_BY_ITSELF if run.flow_run_id else 0)
                break
        except NotFound:
            break
        except InkreelError:
            continue
    stop_server()
    end(psutil.Process().children(recursive=True))
    close_run(workspace, run_id)
    os._exit(1)


if __name__ == "__main__":
    main()
