"""Prefect workers for the two pools, within the stack or joining it from elsewhere."""

import logging
import socket
import time
from pathlib import Path

import httpx

from deployments.environment import client_settings, environment_without_prefect
from deployments.stack.child_processes import ChildProcess, Supervisor
from inkreel.errors import InvalidInput
from inkreel.providers.gpu.file_exchange import FileExchange
from inkreel.settings import Settings

log = logging.getLogger("inkreel.stack")


def start_worker(supervisor: Supervisor, pool: str) -> ChildProcess:
    arguments = ["prefect", "worker", "start", "--pool", pool, "--type", "process"]
    arguments += ["--name", worker_name(supervisor, pool)]
    arguments += ["--install-policy", "never", "--no-create-pool-if-not-found"]
    if pool == "gpu":
        arguments += ["--limit", "1"]
    return supervisor.start(f"{pool} worker", arguments)


def worker_name(supervisor: Supervisor, pool: str) -> str:
    return f"{pool} on {socket.gethostname()} {supervisor.token[:4]}"


def check_server(api: str, settings: Settings, path: str = "admin/version") -> None:
    auth = None
    if settings.prefect_auth:
        name, _, password = settings.prefect_auth.get_secret_value().partition(":")
        auth = (name, password)
    try:
        reply = httpx.get(f"{api}/{path}", auth=auth, timeout=30)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise InvalidInput(f"No Prefect server answers at {api}: {error}") from error
    if reply.status_code == httpx.codes.UNAUTHORIZED:
        raise InvalidInput(
            f"The Prefect server at {api} refused us. "
            "Set INKREEL_PREFECT_AUTH to its name:password."
        )
    if not reply.is_success:
        raise InvalidInput(
            f"{api}/{path} answered {reply.status_code}. The address must be Prefect's, "
            "and `inkreel up` must have run with that server."
        )


def run_worker(pool: str, api: str, home: Path, settings: Settings) -> None:
    """Work for a pool until interrupted. A GPU worker needs no workspace, only its settings."""
    FileExchange(settings.store, home)
    logs = home / "logs" / f"{pool}-worker"
    logs.mkdir(parents=True, exist_ok=True)
    check_server(api, settings, f"work_pools/{pool}")
    environment = environment_without_prefect() | client_settings(home, api, settings)
    with Supervisor(environment, logs) as supervisor:
        worker = start_worker(supervisor, pool)
        log.info("Working for the %s pool of %s. The log is %s", pool, api, worker.log)
        while True:
            time.sleep(1)
            supervisor.restart_dead()
