"""Starting and ending processes, and running other people's programs so that none outlives us.

Run as a script, it is the warden of the command in its arguments, and ends it when standard input
closes. That pipe closes however its holder ends.
"""

import os
import subprocess
import sys
import threading
import time
import uuid
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil

_MARK_VARIABLE = "INKREEL_PROGRAM_MARK"
_CLOCK_SLACK_SECONDS = 2
_KEPT_LINES = 200
_LONGEST_LINE = 400


def spawn(command: Sequence[str], **options: Any) -> subprocess.Popen[Any]:
    """Start a child that the terminal's Ctrl-C does not reach. The options are `Popen`'s."""
    if sys.platform == "win32":
        # A hidden console of its own also spares it Ctrl-Break and the closing of our window.
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        return subprocess.Popen(command, creationflags=flags, **options)
    return subprocess.Popen(command, start_new_session=True, **options)


def take_stdin() -> int:
    """Move standard input to a new file descriptor, which is returned.

    On Windows, a thread that reads standard input itself can hang one that loads a library.
    """
    moved = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return moved


class Program:
    """A running command, with the last lines of its output."""

    def __init__(
        self,
        command: Sequence[object],
        *,
        folder: Path | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        self._mark = uuid.uuid4().hex
        self._lines: deque[str] = deque(maxlen=_KEPT_LINES)
        self._heard_at = time.monotonic()
        environment = {
            **os.environ,
            # On Windows, Python would otherwise die of printing an emoji into a pipe.
            "PYTHONIOENCODING": "utf-8:replace",
            "PYTHONUNBUFFERED": "1",
            **(variables or {}),
            _MARK_VARIABLE: self._mark,
        }
        # The stack sets this for itself. It would hide a program's own modules from it.
        environment.pop("PYTHONSAFEPATH", None)
        # What ends this process's group must spare the warden, which has yet to tidy up.
        self._warden = spawn(
            [sys.executable, "-P", __file__, *map(str, command)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            cwd=folder,
            env=environment,
        )
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def exit_code(self, wait: float = 0) -> int | None:
        """None while it runs. Once it has ended, all of its output has been read."""
        try:
            code = self._warden.wait(wait)
        except subprocess.TimeoutExpired:
            return None
        self._listener.join(5)
        return code

    @property
    def silent_seconds(self) -> float:
        return time.monotonic() - self._heard_at

    def last_words(self, lines: int = 6) -> str:
        return "\n".join(list(self._lines)[-lines:]) or "(nothing)"

    def end(self) -> None:
        assert self._warden.stdin
        self._warden.stdin.close()
        if self.exit_code(wait=10) is None:
            self._warden.kill()
            self._warden.wait()
        # In case the warden was killed before it could.
        end(_marked(self._mark))

    def _listen(self) -> None:
        assert self._warden.stdout
        with self._warden.stdout as output:
            for line in output:
                self._heard_at = time.monotonic()
                if line := line.strip():
                    self._lines.append(line[:_LONGEST_LINE])


def end(processes: Iterable[psutil.Process]) -> None:
    """Kill outright. Every step is safe to cut off, and a graceful end would mark runs failed."""
    for process in (processes := list(processes)):
        with suppress(psutil.Error):
            process.kill()
    deadline = time.monotonic() + 5
    while time.monotonic() < deadline and any(map(is_running, processes)):
        time.sleep(0.05)


def is_alive(process_id: int, *, seen_at: float | None = None, argument: str | None = None) -> bool:
    """Say whether the process with a stored id still runs.

    After a restart, another program may have the same id. So a process that began after `seen_at`,
    a Unix time, does not count. Setting the clock moves start times too, and such a process does
    count if its command line has the `argument`.
    """
    try:
        process = psutil.Process(process_id)
        is_newer = seen_at is not None and process.create_time() > seen_at + _CLOCK_SLACK_SECONDS
        if is_newer and argument not in process.cmdline():
            return False
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.AccessDenied:  # another user's, so not one that we saw
        return seen_at is None
    except psutil.Error:
        return False


def is_running(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def environments() -> Iterable[tuple[psutil.Process, dict[str, str]]]:
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.pid != psutil.Process().pid:
                yield process, process.environ()


def _marked(mark: str) -> set[psutil.Process]:
    """Find a program's processes, also those whose parents have gone."""
    return {p for p, variables in environments() if variables.get(_MARK_VARIABLE) == mark}


def _keep_watch(command: Sequence[str]) -> int:
    try:
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    except OSError as error:
        print(f"{command[0]} cannot be run: {error.strerror}.")
        return 127
    is_over = threading.Event()

    def watch_parent() -> None:
        os.read(0, 1)
        is_over.set()

    def watch_child() -> None:
        child.wait()
        is_over.set()

    for watch in (watch_parent, watch_child):
        threading.Thread(target=watch, daemon=True).start()
    is_over.wait()
    warden = psutil.Process()
    family = _marked(os.environ[_MARK_VARIABLE]).union(warden.children(recursive=True))
    # On Windows, a virtual environment's launcher stands above the warden, and bears the mark.
    end(family.difference(warden.parents()))
    code = child.wait()
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    # Windows's exit codes for crashes are unsigned, and too large for sys.exit.
    sys.exit(min(_keep_watch(sys.argv[1:]), 255))
