"""The settings that every Prefect process of ours runs under."""

import os
from collections.abc import Mapping
from pathlib import Path
from urllib.request import getproxies

from inkreel.settings import Settings

_NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}


def prefect_settings(folder: Path) -> dict[str, str]:
    """Return the variables that keep Prefect's files in `folder` and its telemetry off."""
    return {
        **_NO_TELEMETRY,
        "PREFECT_HOME": str(folder),
        "PREFECT_PROFILES_PATH": str(folder / "profiles.toml"),
        "PREFECT_SERVER_EPHEMERAL_ENABLED": "false",
        # Prefect's SQLite answers 503 under quite light load, and a retry gets through.
        "PREFECT_CLIENT_MAX_RETRIES": "10",
        **_proxy_variables(),
        "PYTHONUTF8": "1",
        # Our packages have common names; a `models/` in the working folder must not win.
        "PYTHONSAFEPATH": "1",
    }


def _proxy_variables() -> dict[str, str]:
    """Return the variables that keep the user's proxy, but never send loopback through it."""
    proxies = getproxies()
    # With `no_proxy` set, Python ignores the proxy of Windows or macOS, so it is named here too.
    variables = {
        f"{scheme}_proxy": proxies[scheme] for scheme in ("http", "https") if scheme in proxies
    }
    variables["no_proxy"] = ",".join(filter(None, [proxies.get("no"), "127.0.0.1,localhost"]))
    return variables


def environment_without_prefect() -> dict[str, str]:
    """Return our environment, without the settings of the user's own Prefect, if any."""
    return {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}


def client_settings(home: Path, api: str, settings: Settings) -> dict[str, str]:
    """Return the variables of a process that works with the stack's server."""
    variables = {
        **prefect_settings(home / "prefect"),
        "INKREEL_HOME": str(home),
        "PREFECT_API_URL": api,
        "PREFECT_WORKER_QUERY_SECONDS": "1",
        "PREFECT_FLOWS_HEARTBEAT_FREQUENCY": "30",
        "PREFECT_LOGGING_COLORS": "false",
        "PREFECT_LOGGING_EXTRA_LOGGERS": "inkreel",
        "PYTHONUNBUFFERED": "1",
    }
    if settings.prefect_auth:
        variables["PREFECT_API_AUTH_STRING"] = settings.prefect_auth.get_secret_value()
    return variables


def set_environment(variables: Mapping[str, str]) -> None:
    """Give this process those settings. Prefect reads them when it is first imported."""
    for name in set(os.environ) - set(environment_without_prefect()):
        del os.environ[name]
    os.environ.update(variables)


def api_address(address: str) -> str:
    """Accept a Prefect server's address with or without its `/api`."""
    return f"{address.rstrip('/').removesuffix('/api')}/api"
