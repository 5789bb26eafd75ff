"""`inkreel serve`: the app alone, with no Prefect. It makes the rounds that it needs itself."""

import logging
import os
import secrets
import time
from collections.abc import Callable

from filelock import FileLock, Timeout

from deployments.stack.app_process import AppOptions, answers, await_parts, check_app, start_app
from deployments.stack.child_processes import TOKEN_VARIABLE, end_all, revive
from inkreel.errors import Busy
from models.tables.columns import now
from models.workspace import Workspace
from operations.agent_tools.rounds import HOUSEKEEPING, serve_tick
from operations.runs.schedules import missed_rounds

log = logging.getLogger("inkreel.serve")

_SECONDS_BETWEEN_LOOKS = 5
_ROUNDS = (*HOUSEKEEPING, "dash")
"""Alerts are set in the app and fire in Dash's round. The others' need the author's workspace."""


def serve_app(workspace: Workspace, options: AppOptions, ready: Callable[[str], None]) -> None:
    """Run until interrupted."""
    check_app(workspace, options)
    lock, token = FileLock(workspace.folder("locks") / "serve.lock"), secrets.token_hex(8)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        raise Busy("`inkreel serve` is already running for this workspace.") from None
    environment = {
        **os.environ,
        "INKREEL_HOME": str(workspace.home),
        "LOCAL_STUDIO": "false",
        "PYTHONSAFEPATH": "1",
        "PYTHONUTF8": "1",
        TOKEN_VARIABLE: token,
    }
    try:
        workspace.db  # noqa: B018  (a database that cannot be used is refused now)
        parts = [start_app(workspace, options, environment)]
        _keep_house(workspace, lambda: ["sync"] * bool(workspace.settings.sync_dir))
        await_parts(parts, lambda: answers(f"{options.address}/_stcore/health"))
        ready(options.address)
        while True:
            revive(parts)
            _keep_house(workspace, lambda: missed_rounds(workspace))
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    finally:
        end_all(token)
        lock.release()


def _keep_house(workspace: Workspace, due: Callable[[], list[str]]) -> None:
    try:
        for name in filter(_ROUNDS.__contains__, due()):
            serve_tick(workspace, name, now())
    except Exception as error:  # the bookstore stays open
        log.warning("A scheduled job failed: %s", error)
