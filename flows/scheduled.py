"""The flows of background upkeep: scheduled rounds, the check-up and the style review."""

from datetime import UTC

from prefect import flow, states
from prefect.runtime import flow_run
from prefect.states import State

from flows.context import recorded_flow
from models.tables import RunKind
from models.tables.columns import now
from tasks.scheduled import refresh_and_check, review_phrases, serve_round


@flow(name="make-round", flow_run_name="Round: {name}", persist_result=False)
def make_round(name: str) -> State | None:
    """`name` is an agent's, `backup` or `sync`."""
    due_at = (flow_run.scheduled_start_time or now()).astimezone(UTC)
    # After a sleep, Prefect starts every tick that was missed, and only one is served.
    if not serve_round(name, due_at):
        return states.Completed(name="Skipped", message="A later round has covered this one.")
    return None


@recorded_flow(RunKind.CHECKUP, "check-system", "Refresh and optimise")
def check_system(run_id: int | None = None) -> None:
    """Fetch the lists of models, choose anew, and run the doctor's checks. Leave `run_id` empty."""
    refresh_and_check()


@recorded_flow(RunKind.STYLE, "review-style", "Refresh style guidelines")
def review_style(run_id: int | None = None) -> None:
    """Review the banned phrases, if Arthur has written anything new. Leave `run_id` empty."""
    review_phrases()
