"""Scheduled work. After a sleep Prefect starts every tick that was missed, and one is served."""

from datetime import UTC

from prefect import flow, states
from prefect.runtime import flow_run
from prefect.states import State

from models.tables.columns import now
from models.workspace import Workspace
from tasks.rounds import serve_round


@flow(name="make-round", flow_run_name="Round: {name}", persist_result=False)
def make_round(name: str) -> State | None:
    """`name` is an agent's, `backup` or `sync`."""
    due_at = (flow_run.scheduled_start_time or now()).astimezone(UTC)
    if not serve_round(Workspace(), name, due_at):
        return states.Completed(name="Skipped", message="A later round has covered this one.")
    return None
