"""The app as a child process, which `up` and `serve` both keep running."""

import os
import socket
from dataclasses import dataclass
from pathlib import Path

import httpx

from deployments.stack.child_processes import Supervisor
from inkreel.errors import InvalidInput
from inkreel.providers.clients.network import is_loopback
from models.workspace import Workspace
from operations.access.sign_in import require_password

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class AppOptions:
    script: Path
    port: int
    host: str = LOOPBACK
    sign_in: bool = False
    """Signing in is always required when the host is not loopback."""

    @property
    def address(self) -> str:
        return address_of(self.host, self.port)

    def is_answering(self) -> bool:
        return is_answering(f"{self.address}/_stcore/health")

    def requires_sign_in(self, workspace: Workspace) -> bool:
        return self.sign_in or workspace.settings.sign_in or not is_loopback(self.host)


def check_app(workspace: Workspace, options: AppOptions) -> None:
    if options.requires_sign_in(workspace):
        require_password(workspace)
    require_free_port(options.host, options.port, "--port")


def start_app(workspace: Workspace, options: AppOptions, supervisor: Supervisor) -> None:
    variables = {}
    arguments = ["streamlit", "run", options.script]
    arguments += [f"--server.address={options.host}", f"--server.port={options.port}"]
    arguments += ["--server.headless=true", "--server.fileWatcherType=none"]
    arguments += ["--browser.gatherUsageStats=false"]
    if options.requires_sign_in(workspace):
        variables["INKREEL_SIGN_IN"] = "true"
        # Given no address, Streamlit asks a service on the internet for this machine's.
        arguments += ["--client.showErrorDetails=none", "--browser.serverAddress=localhost"]
    else:
        arguments += [f"--server.allowedHosts={host}" for host in (options.host, "localhost")]
    supervisor.start("app", arguments, **variables)


def address_of(host: str, port: int) -> str:
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def require_free_port(host: str, port: int, option: str) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
        raise InvalidInput(
            f"Port {port} on {host} is busy or cannot be used ({reason}). "
            f"Choose another with {option}."
        ) from error


def is_answering(address: str) -> bool:
    try:
        return httpx.get(address, timeout=10, trust_env=False).is_success
    except httpx.HTTPError:
        return False
