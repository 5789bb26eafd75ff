"""`inkreel up`: a Prefect server, two workers, the deployments and the app, kept running."""

import itertools
import logging
import os
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass

import psutil
from filelock import FileLock, Timeout

from deployments.environment import adopt, api_address, client_settings, without_prefect
from deployments.stack.app_process import (
    LOOPBACK,
    AppOptions,
    address_of,
    answers,
    await_parts,
    check_app,
    require_free,
    start_app,
)
from deployments.stack.child_processes import TOKEN_VARIABLE, ChildProcess, end_all, revive
from deployments.stack.presence import LiveStack, announce, last_presence
from deployments.stack.workers import check_server, start_worker, worker_name
from inkreel.errors import Busy, InvalidInput
from inkreel.providers.clients.network import is_loopback
from inkreel.providers.gpu.file_exchange import FileExchange
from models.workspace import Workspace

log = logging.getLogger("inkreel.stack")

_TICKS_BETWEEN_SEARCHES = 5


@dataclass(frozen=True)
class StackOptions:
    app: AppOptions
    prefect_port: int
    prefect_host: str = LOOPBACK
    pools: tuple[str, ...] = ("cpu", "gpu")
    """The pools that get a worker on this machine."""


def run_stack(
    workspace: Workspace, options: StackOptions, ready: Callable[[LiveStack], None]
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
        self._workspace, self._options, self._parts = workspace, options, list[ChildProcess]()
        self._logs = workspace.folder("logs")
        ours = address_of(options.prefect_host, options.prefect_port)
        self._api = api_address(workspace.settings.prefect_url or ours)
        self.presence = LiveStack(
            process_id=os.getpid(),
            started_at=psutil.Process().create_time(),
            token=secrets.token_hex(8),
            app_address=options.app.address,
            prefect_address=self._api.removesuffix("/api"),
        )
        self._settings = client_settings(workspace.home, self._api, workspace.settings)
        self._environment = {
            **without_prefect(),
            **self._settings,
            TOKEN_VARIABLE: self.presence.token,
        }

    def run(self, ready: Callable[[LiveStack], None]) -> None:
        adopt({**self._settings, "PREFECT_LOGGING_EXTRA_LOGGERS": ""})
        if not self._workspace.settings.prefect_url:
            self._start_server()
        from prefect import get_client  # these load while the server does

        from deployments.stack.reconciler import Reconciler
        from deployments.stack.registration import catch_up, register

        if self._parts:
            self._await(lambda: answers(f"{self._api}/health"))
        check_server(self._api, self._workspace.settings)
        with get_client(sync_client=True) as client:
            register(client, self._workspace.settings)
            supervisor = Reconciler(self._workspace, client)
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
            self._parts.append(start_app(self._workspace, self._options.app, self._environment))
            self._await(lambda: answers(f"{self.presence.app_address}/_stcore/health"))
            catch_up(client, self._workspace)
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
            # The rounds leave some 170 runs a day, which Prefect then drops after 90 days.
            "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "events,flow_runs",
        }
        if password := self._settings.get("PREFECT_API_AUTH_STRING"):
            settings["PREFECT_SERVER_API_AUTH_STRING"] = password
        arguments = [
            "deployments.stack.prefect_server",
            self._options.prefect_host,
            self._options.prefect_port,
        ]
        self._parts.append(
            ChildProcess("Prefect server", arguments, self._environment | settings, self._logs)
        )

    def _await(self, is_ready: Callable[[], bool]) -> None:
        await_parts(self._parts, is_ready)


def _check(workspace: Workspace, options: StackOptions) -> None:
    settings = workspace.settings
    workspace.db  # noqa: B018  (a database that cannot be used is refused now)
    settings.zone  # noqa: B018
    workspace.folder("prefect")
    FileExchange(settings.store, workspace.home)
    check_app(workspace, options.app)
    if settings.prefect_url:
        return
    if options.app.port == options.prefect_port:
        raise InvalidInput("--port and --prefect-port must differ.")
    if not is_loopback(options.prefect_host) and not settings.prefect_auth:
        raise InvalidInput(
            "Whoever can reach Prefect can run programs here. Before it listens beyond this "
            "machine, set INKREEL_PREFECT_AUTH to a name:password."
        )
    require_free(options.prefect_host, options.prefect_port, "--prefect-port")
