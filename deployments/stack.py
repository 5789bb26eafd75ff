"""`inkreel up`: a Prefect server, two workers, the deployments and the app, kept running."""

import itertools
import logging
import os
import secrets
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil
from filelock import FileLock, Timeout

from deployments.environment import adopt, api_address, client_settings, without_prefect
from deployments.presence import Presence, announce, last_presence
from deployments.processes import TOKEN_VARIABLE, Part, end_all
from deployments.server import is_loopback
from deployments.workers import check_server, revive, start_worker, worker_name
from inkreel.errors import Busy, InkreelError, InvalidInput
from inkreel.studio.exchange import Exchange
from models.workspace import Workspace

log = logging.getLogger("inkreel.stack")

_LOOPBACK = "127.0.0.1"
_START_SECONDS = 300
_TICKS_BETWEEN_SEARCHES = 5


@dataclass(frozen=True)
class StackOptions:
    app_script: Path
    port: int
    prefect_port: int
    prefect_host: str = _LOOPBACK
    pools: tuple[str, ...] = ("cpu", "gpu")
    """The pools that get a worker on this machine."""


def run_stack(
    workspace: Workspace, options: StackOptions, ready: Callable[[Presence], None]
) -> None:
    """Run until interrupted."""
    lock = FileLock(workspace.folder("locks") / "up.lock")
    try:
        lock.acquire(timeout=1)
    except Timeout:
        other = last_presence(workspace.home)
        where = f", in process {other.process_id}, at {other.app_address}" if other else ""
        raise Busy(f"`inkreel up` is already running for this workspace{where}.") from None
    try:
        if cut_off := last_presence(workspace.home):
            end_all(cut_off.token)
        _check(workspace, options)
        stack = _Stack(workspace, options)
        try:
            announce(workspace.home, stack.presence)
            stack.run(ready)
        finally:
            end_all(stack.presence.token)
            announce(workspace.home, None)
    finally:
        lock.release()


class _Stack:
    def __init__(self, workspace: Workspace, options: StackOptions) -> None:
        self._workspace, self._options, self._parts = workspace, options, list[Part]()
        self._logs = workspace.folder("logs")
        host = _LOOPBACK if options.prefect_host == "0.0.0.0" else options.prefect_host
        ours = f"http://{host}:{options.prefect_port}"
        self._api = api_address(workspace.settings.prefect_url or ours)
        self.presence = Presence(
            process_id=os.getpid(),
            started_at=psutil.Process().create_time(),
            token=secrets.token_hex(8),
            app_address=f"http://{_LOOPBACK}:{options.port}",
            prefect_address=self._api.removesuffix("/api"),
        )
        self._settings = client_settings(workspace.home, self._api, workspace.settings)
        self._environment = {
            **without_prefect(),
            **self._settings,
            TOKEN_VARIABLE: self.presence.token,
        }

    def run(self, ready: Callable[[Presence], None]) -> None:
        adopt({**self._settings, "PREFECT_LOGGING_EXTRA_LOGGERS": ""})
        if not self._workspace.settings.prefect_url:
            self._start_server()
        from prefect import get_client  # these load while the server does

        from deployments.registering import register
        from deployments.supervisor import Supervisor

        if self._parts:
            self._await(lambda: _answers(f"{self._api}/health"))
        check_server(self._api, self._workspace.settings)
        with get_client(sync_client=True) as client:
            register(client, self._workspace.settings)
            supervisor = Supervisor(self._workspace, client)
            supervisor.free_slots(at_start=True)
            log.info("Starting the workers…")
            names = {pool: worker_name(pool, self.presence.token) for pool in self._options.pools}
            for pool, name in names.items():
                self._parts.append(start_worker(pool, name, self._environment, self._logs))
            self._await(
                lambda: all(
                    name in {worker.name for worker in client.read_workers_for_work_pool(pool)}
                    for pool, name in names.items()
                )
            )
            self._start_app()
            self._await(lambda: _answers(f"{self.presence.app_address}/_stcore/health"))
            ready(self.presence)
            last_trouble = ""
            for tick in itertools.count():
                revive(self._parts)
                try:
                    if tick % _TICKS_BETWEEN_SEARCHES == 0:
                        supervisor.free_slots()
                    supervisor.keep_in_step()
                except Exception as error:  # the server may be down, and must still be revived
                    if repr(error) != last_trouble:
                        log.warning("Runs cannot be looked after just now: %r", error)
                    last_trouble = repr(error)
                else:
                    last_trouble = ""
                time.sleep(1)

    def _start_server(self) -> None:
        log.info("Starting Prefect…")
        settings = {
            "PREFECT_SERVER_UI_API_URL": "/api",
            "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": self.presence.prefect_address,
            "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
        }
        if password := self._settings.get("PREFECT_API_AUTH_STRING"):
            settings["PREFECT_SERVER_API_AUTH_STRING"] = password
        arguments = ["deployments.server", self._options.prefect_host, self._options.prefect_port]
        self._parts.append(
            Part("Prefect server", arguments, self._environment | settings, self._logs)
        )

    def _start_app(self) -> None:
        arguments = ["streamlit", "run", self._options.app_script]
        arguments += [f"--server.address={_LOOPBACK}", f"--server.port={self._options.port}"]
        arguments += [f"--server.allowedHosts={host}" for host in (_LOOPBACK, "localhost")]
        arguments += ["--server.headless=true", "--server.fileWatcherType=none"]
        arguments += ["--browser.gatherUsageStats=false"]
        self._parts.append(Part("app", arguments, self._environment, self._logs))

    def _await(self, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not is_ready():
            for part in self._parts:
                if part.has_died:
                    raise InkreelError(
                        f"The {part.name} did not start: {part.last_words()} See {part.log}"
                    )
            if time.monotonic() > deadline:
                raise InkreelError(f"The stack was not ready in five minutes. See {self._logs}")
            time.sleep(0.3)


def _check(workspace: Workspace, options: StackOptions) -> None:
    settings = workspace.settings
    workspace.db  # noqa: B018  (a database that cannot be used is refused now)
    workspace.folder("prefect")
    Exchange(settings.store, workspace.home)
    _require_free(_LOOPBACK, options.port, "--port")
    if settings.prefect_url:
        return
    if options.port == options.prefect_port:
        raise InvalidInput("--port and --prefect-port must differ.")
    if not is_loopback(options.prefect_host) and not settings.prefect_auth:
        raise InvalidInput(
            "Whoever can reach Prefect can run programs here. Before it listens beyond this "
            "machine, set INKREEL_PREFECT_AUTH to a name:password."
        )
    _require_free(options.prefect_host, options.prefect_port, "--prefect-port")


def _require_free(host: str, port: int, option: str) -> None:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
        raise InvalidInput(
            f"Port {port} on {host} is busy or cannot be used ({reason}). "
            f"Choose another with {option}."
        ) from error


def _answers(address: str) -> bool:
    try:
        return httpx.get(address, timeout=10, trust_env=False).is_success
    except httpx.HTTPError:
        return False
