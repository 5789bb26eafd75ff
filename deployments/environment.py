"""The settings that every Prefect process of ours runs under."""

import os
from pathlib import Path
from urllib.request import getproxies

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
        # A system proxy cannot reach this machine's loopback.
        "no_proxy": ",".join(filter(None, [getproxies().get("no"), "127.0.0.1,localhost"])),
        "PYTHONUTF8": "1",
        # Our packages have common names; a `models/` in the working folder must not win.
        "PYTHONSAFEPATH": "1",
    }


def without_prefect() -> dict[str, str]:
    """Return our environment, less the settings of any Prefect that the user has besides."""
    return {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
