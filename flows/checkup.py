"""Looking the system over, in the background."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, run_context
from models.tables import RunKind, RunState
from operations.runs.context import Cancelled, Parked
from tasks.checkup import refresh_and_check


@flow(name="check-system", flow_run_name="Refresh and optimise", persist_result=False)
def check_system(run_id: int | None = None) -> State | None:
    """Fetch the lists of models, choose anew, and run the doctor's checks. Leave `run_id` empty."""
    try:
        with run_context(RunKind.CHECKUP, run_id) as ctx:
            refresh_and_check(ctx)
            ctx.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None
