"""From a premise to a planned book."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, run_context
from models.tables import RunKind, RunState
from operations.runs.context import Cancelled, Parked
from operations.writing.design_steps import shelf_to_read
from tasks import writing as steps
from tasks.chapter_analysis import catch_up


@flow(name="commission", flow_run_name="Commission", persist_result=False)
def commission(run_id: int, book: str | None = None) -> State | None:
    """Design whatever a commission still lacks."""
    try:
        with run_context(RunKind.COMMISSION, run_id) as ctx:
            if shelf := shelf_to_read(ctx):
                catch_up(ctx, shelf, with_unfinished_books=book is None)
            steps.design_series(ctx)
            steps.design_arc(ctx)
            steps.design_book(ctx)
            steps.design_jacket(ctx)
            steps.plan_chapters(ctx)
            ctx.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None
