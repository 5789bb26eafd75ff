"""The app as a child process, which `up` and `serve` both keep running."""

import os
import socket
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import httpx

from deployments.stack.child_processes import ChildProcess
from inkreel.errors import InkreelError, InvalidInput
from inkreel.providers.clients.network import is_loopback
from models.workspace import Workspace
from operations.access.sign_in import require_password

LOOPBACK = "127.0.0.1"
_START_SECONDS = 300


@dataclass(frozen=True)
class AppOptions:
    script: Path
    port: int
    host: str = LOOPBACK
    sign_in: bool = False
    """Beyond loopback it is required, whatever this says."""

    @property
    def address(self) -> str:
        return address_of(self.host, self.port)

    def requires_sign_in(self, workspace: Workspace) -> bool:
        return self.sign_in or workspace.settings.sign_in or not is_loopback(self.host)


def check_app(workspace: Workspace, options: AppOptions) -> None:
    if options.requires_sign_in(workspace):
        require_password(workspace)
    require_free(options.host, options.port, "--port")


def start_app(
    workspace: Workspace, options: AppOptions, environment: Mapping[str, str]
) -> ChildProcess:
    arguments = ["streamlit", "run", options.script]
    arguments += [f"--server.address={options.host}", f"--server.port={options.port}"]
    arguments += ["--server.headless=true", "--server.fileWatcherType=none"]
    arguments += ["--browser.gatherUsageStats=false"]
    if options.requires_sign_in(workspace):
        environment = {**environment, "INKREEL_SIGN_IN": "true"}
        # Given no address, Streamlit asks a service on the internet for this machine's.
        arguments += ["--client.showErrorDetails=none", "--browser.serverAddress=localhost"]
    else:
        arguments += [f"--server.allowedHosts={host}" for host in (options.host, "localhost")]
    return ChildProcess("app", arguments, environment, workspace.folder("logs"))


def address_of(host: str, port: int) -> str:
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def await_parts(parts: Sequence[ChildProcess], is_ready: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while not is_ready():
        for part in parts:
            if part.has_died:
                raise InkreelError(
                    f"The {part.name} did not start: {part.last_words()} See {part.log}"
                )
        if time.monotonic() > deadline:
            raise InkreelError(f"It was not ready in five minutes. See {parts[-1].log.parent}")
        time.sleep(0.3)


def require_free(host: str, port: int, option: str) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
        raise InvalidInput(
            f"Port {port} on {host} is busy or cannot be used ({reason}). "
            f"Choose another with {option}."
        ) from error


def answers(address: str) -> bool:
    try:
        return httpx.get(address, timeout=10, trust_env=False).is_success
    except httpx.HTTPError:
        return False
