"""The child processes of `up`, `serve` and `worker`: started, restarted, and killed as trees."""

import logging
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

from inkreel.errors import InkreelError
from inkreel.processes import kill_all, log_tail, module_command, processes_by_variable, spawn

log = logging.getLogger("inkreel.stack")

_TOKEN_VARIABLE = "INKREEL_STACK_TOKEN"
_START_SECONDS = 300
_STEADY_SECONDS = 60


class ChildProcess:
    """A Python module that is kept running, with its output in a log."""

    def __init__(
        self, name: str, arguments: Sequence[object], environment: Mapping[str, str], folder: Path
    ) -> None:
        self.name = name
        self.log = folder / f"{name.lower().replace(' ', '-')}.log"
        self._command = module_command("deployments.exit_with_parent", *arguments)
        self._environment = environment
        self._quick_deaths = 0
        self._start()

    @property
    def has_died(self) -> bool:
        return self._process.poll() is not None

    def restart_if_dead(self) -> None:
        """Each time that the process soon dies again, the wait before a restart doubles."""
        lived = time.monotonic() - self._started_at
        if self.has_died and lived >= min(2**self._quick_deaths, _STEADY_SECONDS - 1):
            self._quick_deaths = self._quick_deaths + 1 if lived < _STEADY_SECONDS else 0
            self._start()
            log.warning("The %s had stopped, and was started again. See %s", self.name, self.log)

    def _start(self) -> None:
        self._started_at = time.monotonic()
        # Ctrl-C is for `up` alone: a worker that got it would mark its runs failed.
        self._process = spawn(
            self._command, log=self.log, cwd=self.log.parent, env=self._environment
        )


class Supervisor:
    """Keeps child processes running. Leaving its `with` block kills them and all they started."""

    def __init__(self, environment: Mapping[str, str], logs: Path) -> None:
        self.token = secrets.token_hex(8)
        self._environment = {**environment, _TOKEN_VARIABLE: self.token}
        self._logs = logs
        self._children: list[ChildProcess] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        kill_supervised(self.token)

    def start(self, name: str, arguments: Sequence[object], **variables: str) -> ChildProcess:
        """`arguments` are a module and its own arguments."""
        child = ChildProcess(name, arguments, self._environment | variables, self._logs)
        self._children.append(child)
        return child

    def wait_until(self, is_ready: Callable[[], bool]) -> None:
        """Raise if a child dies first, or it takes too long."""
        deadline = time.monotonic() + _START_SECONDS
        while not is_ready():
            for child in self._children:
                if child.has_died:
                    reason = log_tail(child.log.read_bytes(), lines=2)
                    raise InkreelError(f"The {child.name} did not start: {reason} See {child.log}")
            if time.monotonic() > deadline:
                raise InkreelError(f"It was not ready in five minutes. See {self._logs}")
            time.sleep(0.3)

    def restart_dead(self) -> None:
        for child in self._children:
            child.restart_if_dead()


def kill_supervised(token: str) -> None:
    """Kill every process of one supervisor, also those whose parents have gone."""
    while strays := processes_by_variable(_TOKEN_VARIABLE).get(token):
        kill_all(strays)
