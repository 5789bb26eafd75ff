"""Prefect workers for the two pools, within the stack or joining it from elsewhere."""

import logging
import secrets
import socket
import time
from collections.abc import Mapping
from pathlib import Path

import httpx

from deployments.environment import client_settings, without_prefect
from deployments.stack.child_processes import TOKEN_VARIABLE, ChildProcess, end_all, revive
from inkreel.errors import InvalidInput
from inkreel.providers.gpu.file_exchange import FileExchange
from inkreel.settings import Settings

log = logging.getLogger("inkreel.stack")


def start_worker(pool: str, name: str, environment: Mapping[str, str], logs: Path) -> ChildProcess:
    arguments = ["prefect", "worker", "start", "--pool", pool, "--type", "process", "--name", name]
    arguments += ["--install-policy", "never", "--no-create-pool-if-not-found"]
    arguments += ["--limit", "1"] if pool == "gpu" else []
    return ChildProcess(f"{pool} worker", arguments, environment, logs)


def worker_name(pool: str, token: str) -> str:
    return f"{pool} on {socket.gethostname()} {token[:4]}"


def check_server(api: str, settings: Settings, path: str = "admin/version") -> None:
    auth = settings.prefect_auth and settings.prefect_auth.get_secret_value().partition(":")[::2]
    try:
        reply = httpx.get(f"{api}/{path}", auth=auth or None, timeout=30)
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
    token, logs = secrets.token_hex(8), home / "logs" / f"{pool}-worker"
    logs.mkdir(parents=True, exist_ok=True)
    ours = client_settings(home, api, settings)
    check_server(api, settings, f"work_pools/{pool}")
    environment = {**without_prefect(), **ours, TOKEN_VARIABLE: token}
    try:
        part = start_worker(pool, worker_name(pool, token), environment, logs)
        log.info("Working for the %s pool of %s. The log is %s", pool, api, part.log)
        while True:
            time.sleep(1)
            revive([part])
    finally:
        end_all(token)
