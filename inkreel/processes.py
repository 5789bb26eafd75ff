"""Starting, finding and stopping processes, so that none outlives the one that started it.

Run as a script, this file is the watchdog of the command in its arguments, and kills that command
when standard input closes. The pipe closes however its holder ends. So that it can run as a
script, it imports nothing of Inkreel's.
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
_MAX_LOG_BYTES = 5_000_000
_MAX_LINES = 200
_MAX_LINE_LENGTH = 400


def module_command(module: str, *arguments: object) -> list[str]:
    """Return the command that runs a module, whatever packages the working folder holds."""
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]


def spawn(
    command: Sequence[str], *, log: Path | None = None, **options: Any
) -> subprocess.Popen[Any]:
    """Start a child that the terminal's Ctrl-C does not reach.

    The options are `Popen`'s. Unless they say otherwise, standard input is a pipe, and output is
    added to `log`, which is emptied first if it has grown long.
    """
    options.setdefault("stdin", subprocess.PIPE)
    if sys.platform == "win32":
        # A hidden console of its own also spares it Ctrl-Break and the closing of our window.
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    else:
        options["start_new_session"] = True
    if log is None:
        return subprocess.Popen(command, **options)
    is_long = log.exists() and log.stat().st_size > _MAX_LOG_BYTES
    with log.open("wb" if is_long else "ab") as output:
        return subprocess.Popen(command, **{"stdout": output, "stderr": output, **options})


def stop(child: subprocess.Popen[Any], seconds: float) -> None:
    """Close a child's standard input, and kill it unless it then ends within `seconds`."""
    assert child.stdin
    child.stdin.close()
    try:
        child.wait(seconds)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def log_tail(output: bytes, lines: int) -> str:
    """Return the last lines of a child's output as one line, for an error's message."""
    return " ".join(output.decode("utf-8", "replace").strip().splitlines()[-lines:])


def take_stdin() -> int:
    """Move standard input to a new file descriptor, which is returned.

    On Windows, a thread that reads standard input itself can hang one that loads a library.
    """
    moved = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return moved


class Program:
    """A command of someone else's, run under a watchdog, with the last lines of its output."""

    def __init__(
        self,
        command: Sequence[object],
        *,
        folder: Path | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        self._mark = uuid.uuid4().hex
        self._lines: deque[str] = deque(maxlen=_MAX_LINES)
        self._last_output_at = time.monotonic()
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
        # What ends this process's group must spare the watchdog, which has yet to clean up.
        self._watchdog = spawn(
            [sys.executable, "-P", __file__, *map(str, command)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            cwd=folder,
            env=environment,
        )
        self._reader = threading.Thread(target=self._read_output, daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def exit_code(self, wait: float = 0) -> int | None:
        """Return None while the program runs. Once it has ended, all its output has been read."""
        try:
            code = self._watchdog.wait(wait)
        except subprocess.TimeoutExpired:
            return None
        self._reader.join(5)
        return code

    @property
    def silent_seconds(self) -> float:
        return time.monotonic() - self._last_output_at

    def log_tail(self, lines: int = 6) -> str:
        return "\n".join(list(self._lines)[-lines:]) or "(nothing)"

    def end(self) -> None:
        stop(self._watchdog, seconds=10)
        self._reader.join(5)
        # In case the watchdog was killed before it could.
        kill_all(_with_mark(self._mark))

    def _read_output(self) -> None:
        assert self._watchdog.stdout
        with self._watchdog.stdout as output:
            for line in output:
                self._last_output_at = time.monotonic()
                if line := line.strip():
                    self._lines.append(line[:_MAX_LINE_LENGTH])


def kill_all(processes: Iterable[psutil.Process]) -> None:
    """Kill outright. Every step is safe to cut off, and a graceful end would mark runs failed."""
    processes = list(processes)
    for process in processes:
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


def kill_children() -> None:
    kill_all(psutil.Process().children(recursive=True))


def processes_by_variable(name: str) -> dict[str, list[psutil.Process]]:
    """Group the other processes that have an environment variable by its value.

    Children inherit it, so this finds also those whose parents have gone.
    """
    found: dict[str, list[psutil.Process]] = {}
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.pid != os.getpid() and (value := process.environ().get(name)):
                found.setdefault(value, []).append(process)
    return found


def _with_mark(mark: str) -> set[psutil.Process]:
    return set(processes_by_variable(_MARK_VARIABLE).get(mark, []))


def _run_watchdog(command: Sequence[str]) -> int:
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
    watchdog = psutil.Process()
    family = _with_mark(os.environ[_MARK_VARIABLE]).union(watchdog.children(recursive=True))
    # On Windows, a virtual environment's launcher stands above the watchdog, and bears the mark.
    kill_all(family.difference(watchdog.parents()))
    code = child.wait()
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    # Windows's exit codes for crashes are unsigned, and too large for sys.exit.
    sys.exit(min(_run_watchdog(sys.argv[1:]), 255))
