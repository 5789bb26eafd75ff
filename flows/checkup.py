"""Looking the system over, in the background."""

from flows.context import recorded_flow
from models.tables import RunKind
from tasks.checkup import refresh_and_check
from tasks.context import current_run


@recorded_flow(RunKind.CHECKUP, "check-system", "Refresh and optimise")
def check_system(run_id: int | None = None) -> None:
    """Fetch the lists of models, choose anew, and run the doctor's checks. Leave `run_id` empty."""
    ctx = current_run()
    refresh_and_check(ctx)
