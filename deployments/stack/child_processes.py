"""The stack's child processes: started, restarted, and ended as trees."""

import logging
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil

from inkreel.processes import end, environments, spawn

log = logging.getLogger("inkreel.stack")

TOKEN_VARIABLE = "INKREEL_STACK_TOKEN"
_FLOW_RUN_VARIABLE = "PREFECT__FLOW_RUN_ID"
_MAX_LOG_BYTES = 5_000_000
_STEADY_SECONDS = 60


class ChildProcess:
    """A Python module that is kept running, with its output in a log."""

    def __init__(
        self, name: str, arguments: Sequence[object], environment: Mapping[str, str], folder: Path
    ) -> None:
        self.name = name
        self.log = folder / f"{name.lower().replace(' ', '-')}.log"
        self._command = [sys.executable, "-m", "deployments.exit_with_parent", *map(str, arguments)]
        self._environment = environment
        self._quick_deaths = 0
        self._start()

    @property
    def has_died(self) -> bool:
        return self._process.poll() is not None

    def revive(self) -> bool:
        """Restart it if it has died, waiting longer each time that it soon dies again."""
        if not self.has_died:
            return False
        lived = time.monotonic() - self._started_at
        if lived < min(2**self._quick_deaths, _STEADY_SECONDS - 1):
            return False
        self._quick_deaths = self._quick_deaths + 1 if lived < _STEADY_SECONDS else 0
        self._start()
        return True

    def last_words(self) -> str:
        return " ".join(self.log.read_text("utf-8", "replace").strip().splitlines()[-2:])

    def _start(self) -> None:
        is_long = self.log.exists() and self.log.stat().st_size > _MAX_LOG_BYTES
        self._started_at = time.monotonic()
        with self.log.open("wb" if is_long else "ab") as output:
            # Ctrl-C is for `up` alone: a worker that heard it would mark its runs failed.
            self._process = spawn(
                self._command,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                cwd=self.log.parent,
                env=self._environment,
            )


def revive(parts: Sequence[ChildProcess]) -> None:
    for part in parts:
        if part.revive():
            log.warning("The %s had stopped, and was started again. See %s", part.name, part.log)


def end_all(token: str) -> None:
    """End every process of one stack, also those whose parents have gone."""
    while strays := [
        p for p, variables in environments() if variables.get(TOKEN_VARIABLE) == token
    ]:
        end(strays)


def flow_run_processes() -> dict[str, list[psutil.Process]]:
    """Return this machine's processes by the Prefect run that they belong to."""
    found: dict[str, list[psutil.Process]] = {}
    for process, variables in environments():
        if flow_run_id := variables.get(_FLOW_RUN_VARIABLE):
            found.setdefault(flow_run_id.replace("-", ""), []).append(process)
    return found
