"""`inkreel up`: a Prefect server, two workers, the deployments and the app, kept running."""

import itertools
import logging
import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from deployments.environment import (
    api_address,
    client_settings,
    environment_without_prefect,
    set_environment,
)
from deployments.stack.app_process import (
    LOOPBACK,
    AppOptions,
    address_of,
    check_app,
    is_answering,
    require_free_port,
    start_app,
)
from deployments.stack.child_processes import Supervisor, kill_supervised
from deployments.stack.presence import LiveStack, record_stack, recorded_stack
from deployments.stack.workers import check_server, start_worker, worker_name
from inkreel.errors import Busy, InvalidInput
from inkreel.providers.clients.network import is_loopback
from inkreel.providers.gpu.file_exchange import FileExchange
from models.workspace import Workspace

log = logging.getLogger("inkreel.stack")

_SECONDS_BETWEEN_SLOT_CHECKS = 5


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

    def refusal() -> Busy:
        other = recorded_stack(workspace.home)
        where = f", in process {other.process_id}, at {other.app_address}" if other else ""
        return Busy(f"`inkreel up` is already running for this workspace{where}.")

    with workspace.locked_or_busy("up", refusal), ExitStack() as cleanup:
        if cut_off := recorded_stack(workspace.home):
            kill_supervised(cut_off.token)
        _check(workspace, options)
        address = address_of(options.prefect_host, options.prefect_port)
        api = api_address(workspace.settings.prefect_url or address)
        variables = client_settings(workspace.home, api, workspace.settings)
        environment = environment_without_prefect() | variables
        set_environment({**variables, "PREFECT_LOGGING_EXTRA_LOGGERS": ""})
        with Supervisor(environment, workspace.folder("logs")) as supervisor:
            stack = LiveStack(
                process_id=os.getpid(),
                started_at=time.time(),
                token=supervisor.token,
                app_address=options.app.address,
                prefect_address=api.removesuffix("/api"),
            )
            cleanup.callback(record_stack, workspace.home, None)
            record_stack(workspace.home, stack)
            _run(workspace, options, supervisor, api, partial(ready, stack))


def _run(
    workspace: Workspace,
    options: StackOptions,
    supervisor: Supervisor,
    api: str,
    ready: Callable[[], None],
) -> None:
    has_own_server = not workspace.settings.prefect_url
    if has_own_server:
        _start_server(workspace, options, supervisor)
    from prefect import get_client  # these load while the server does

    from deployments.stack.reconciler import Reconciler
    from deployments.stack.registration import catch_up, register

    if has_own_server:
        supervisor.wait_until(lambda: is_answering(f"{api}/health"))
    check_server(api, workspace.settings)
    with get_client(sync_client=True) as client:

        def has_worker(pool: str) -> bool:
            names = {worker.name for worker in client.read_workers_for_work_pool(pool)}
            return worker_name(supervisor, pool) in names

        register(client, workspace.settings)
        reconciler = Reconciler(workspace, client)
        reconciler.free_slots(at_start=True)
        log.info("Starting the workers…")
        for pool in options.pools:
            start_worker(supervisor, pool)
        supervisor.wait_until(lambda: all(map(has_worker, options.pools)))
        start_app(workspace, options.app, supervisor)
        supervisor.wait_until(options.app.is_answering)
        catch_up(client, workspace)
        ready()
        last_error = ""
        for second in itertools.count():
            supervisor.restart_dead()
            try:
                if second % _SECONDS_BETWEEN_SLOT_CHECKS == 0:
                    reconciler.free_slots()
                reconciler.reconcile()
            except Exception as error:  # the server may be down, and must still be restarted
                if repr(error) != last_error:
                    log.warning("Runs cannot be looked after just now: %r", error)
                last_error = repr(error)
            else:
                last_error = ""
            time.sleep(1)


def _start_server(workspace: Workspace, options: StackOptions, supervisor: Supervisor) -> None:
    log.info("Starting Prefect…")
    host, port = options.prefect_host, options.prefect_port
    variables = {
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": address_of(host, port),
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
        # The rounds leave some 170 runs a day, which Prefect then drops after 90 days.
        "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "events,flow_runs",
    }
    if auth := workspace.settings.prefect_auth:
        variables["PREFECT_SERVER_API_AUTH_STRING"] = auth.get_secret_value()
    arguments = ["deployments.stack.prefect_server", host, port]
    supervisor.start("Prefect server", arguments, **variables)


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
    require_free_port(options.prefect_host, options.prefect_port, "--prefect-port")
