"""`inkreel serve`: the app alone, with no Prefect. It runs the scheduled rounds that it needs."""

import logging
import os
import time
from collections.abc import Callable
from functools import partial

from deployments.stack.app_process import AppOptions, check_app, start_app
from deployments.stack.child_processes import Supervisor
from inkreel.errors import Busy
from models.tables.columns import now
from models.workspace import Workspace
from operations.agent_tools.rounds import HOUSEKEEPING, run_scheduled_round
from operations.runs.schedules import missed_rounds

log = logging.getLogger("inkreel.serve")

_POLL_SECONDS = 5
_ROUNDS = (*HOUSEKEEPING, "dash")
"""Alerts are set in the app and fire in Dash's round. Other rounds need the author's workspace."""


def serve_app(workspace: Workspace, options: AppOptions, ready: Callable[[str], None]) -> None:
    """Run until interrupted."""
    check_app(workspace, options)
    refusal = partial(Busy, "`inkreel serve` is already running for this workspace.")
    environment = {
        **os.environ,
        "INKREEL_HOME": str(workspace.home),
        "LOCAL_STUDIO": "false",
        "PYTHONSAFEPATH": "1",
        "PYTHONUTF8": "1",
    }
    with workspace.locked_or_busy("serve", refusal):
        workspace.db  # noqa: B018  (a database that cannot be used is refused now)
        with Supervisor(environment, workspace.folder("logs")) as supervisor:
            start_app(workspace, options, supervisor)
            if workspace.settings.sync_dir:
                _run_rounds(workspace, ["sync"])
            supervisor.wait_until(options.is_answering)
            ready(options.address)
            while True:
                supervisor.restart_dead()
                _run_rounds(workspace)
                time.sleep(_POLL_SECONDS)


def _run_rounds(workspace: Workspace, names: list[str] | None = None) -> None:
    """Run those rounds, by default the ones that are due."""
    try:
        for name in names or missed_rounds(workspace):
            if name in _ROUNDS:
                run_scheduled_round(workspace, name, now())
    except Exception as error:  # the bookstore stays open
        log.warning("A scheduled job failed: %s", error)
