"""Starting, watching and stopping this process's temporary Prefect server, and its folder."""

import atexit
import secrets
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from deployments.environment import environment_without_prefect, prefect_settings, set_environment
from inkreel.errors import InkreelError
from inkreel.processes import log_tail, module_command, spawn, stop

_POLL_SECONDS = 0.2
_SECONDS_TO_STOP = 5


class ServerDied(InkreelError):
    """The temporary server ended while a flow was using it."""


class _ServerProcess:
    """Lives no longer than this process, whose end closes the pipe that the server watches."""

    def __init__(self) -> None:
        self._folder = ServerFolder()
        self.password = f"inkreel:{secrets.token_urlsafe()}"
        self._settings = {
            **prefect_settings(self._folder.path),
            # The command reports progress and errors itself, and nobody will read these logs.
            "PREFECT_LOGGING_LEVEL": "CRITICAL",
            "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL",
            "PREFECT_LOGGING_TO_API_ENABLED": "false",
        }
        server_settings = {
            "PREFECT_SERVER_API_AUTH_STRING": self.password,
            "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "false",
            "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
            "PREFECT_SERVER_UI_ENABLED": "false",
        }
        # Ctrl-C is for the command, which needs its server to wind up the flow.
        self._process = spawn(
            module_command("deployments.temporary_server.server"),
            log=self._folder.log,
            stdout=subprocess.PIPE,
            cwd=self._folder.path,
            env={**environment_without_prefect(), **self._settings, **server_settings},
        )
        self._address: str | None = None

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def address(self) -> str:
        """Return the address of its API, once it answers there."""
        if self._address is None:
            self._load_prefect()
            self._address = self._wait_until_ready()
        return self._address

    def stop(self) -> None:
        """End the server, then remove its folder: Windows deletes no file that is open."""
        stop(self._process, _SECONDS_TO_STOP)
        assert self._process.stdout
        self._process.stdout.close()
        self._folder.remove()

    def _load_prefect(self) -> None:
        set_environment(self._settings)
        import prefect.flow_engine  # noqa: F401  (loads while the server does)
        from prefect.events.clients import NullEventsClient
        from prefect.events.worker import EventsWorker

        # Nobody reads this server's events, and were it dead, each would hold up our exit for 8 s.
        EventsWorker.set_client_override(NullEventsClient)

    def _wait_until_ready(self) -> str:
        import httpx

        assert self._process.stdout
        try:
            address = f"http://127.0.0.1:{int(self._process.stdout.readline())}/api"
            httpx.get(f"{address}/health", timeout=300, trust_env=False).raise_for_status()
        except (ValueError, httpx.HTTPError) as error:
            reason = log_tail(self._folder.log.read_bytes(), lines=1) or str(error)
            stop_server()
            raise InkreelError(f"The temporary Prefect server did not start: {reason}") from error
        return address


_server: _ServerProcess | None = None
_server_lock = threading.RLock()


@contextmanager
def running_server(on_death: Callable[[], None]) -> Iterator[None]:
    """Point Prefect at the server. If it dies, call `on_death` and raise `ServerDied`."""
    server = _ensure_server()
    address = server.address()  # first, as it decides the settings that Prefect is imported with
    from prefect.settings import temporary_settings

    finished = threading.Event()
    with temporary_settings({"api.url": address, "api.auth_string": server.password}) as settings:

        def watch() -> None:
            while not finished.wait(_POLL_SECONDS):
                if server.has_ended:
                    # The client reads this before each retry. Its ten would take half an hour.
                    settings.client.max_retries = 0
                    on_death()
                    return

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        except Exception as error:
            if server.has_ended:
                raise ServerDied(
                    "The temporary Prefect server ended unexpectedly. What was made is kept: "
                    "run this again to go on."
                ) from error
            raise
        finally:
            finished.set()
            watcher.join()


@atexit.register
def stop_server() -> None:
    """Stop the server, if there is one, and remove its files."""
    global _server
    with _server_lock:
        if _server:
            _server.stop()
        _server = None


def _ensure_server() -> _ServerProcess:
    global _server
    with _server_lock:
        if _server is None or _server.has_ended:
            stop_server()
            _server = _ServerProcess()
            remove_abandoned_folders()
        return _server


_PREFIX = "inkreel-prefect-"
_LOCK, _LOG = "owner.lock", "server.log"
_WEEK_SECONDS = 7 * 24 * 3600


class ServerFolder:
    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX))
        self._lock = FileLock(self.path / _LOCK, thread_local=False)
        self._lock.acquire()
        self.log = self.path / _LOG
        self.log.touch()

    def remove(self) -> None:
        self._lock.release()
        shutil.rmtree(self.path, ignore_errors=True)


def remove_abandoned_folders() -> None:
    """Remove the folders of commands that were killed."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        # The lock's Timeout is an OSError, as is meeting another user's folder.
        with suppress(OSError):
            if _has_had_an_owner(folder):
                lock = FileLock(folder / _LOCK)
                lock.acquire(blocking=False)
                lock.release()  # Windows would not delete its open file
                shutil.rmtree(folder, ignore_errors=True)


def _has_had_an_owner(folder: Path) -> bool:
    """Return False for a folder that is just being made, whose lock is yet to be taken."""
    is_set_up = (folder / _LOCK).exists() and (folder / _LOG).exists()
    return is_set_up or time.time() - folder.stat().st_mtime > _WEEK_SECONDS
