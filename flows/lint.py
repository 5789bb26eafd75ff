"""Refreshing the style guidelines."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, run_context
from models.tables import RunKind, RunState
from operations.runs.context import Cancelled, Parked
from tasks.writing import review_phrases


@flow(name="review-style", flow_run_name="Refresh style guidelines", persist_result=False)
def review_style(run_id: int | None = None) -> State | None:
    """Review the banned phrases, if Arthur has written anything new. Leave `run_id` empty."""
    try:
        with run_context(RunKind.STYLE, run_id) as ctx:
            review_phrases(ctx)
            ctx.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None
