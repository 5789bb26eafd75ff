"""From a premise to a planned book."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, running_job
from models.tables import RunKind, RunState
from operations.runs.context import Cancelled, Parked
from operations.writing.design_steps import shelf_to_read
from tasks import writing as steps
from tasks.chapter_analysis import catch_up


@flow(name="commission", flow_run_name="Commission", persist_result=False)
def commission(run_id: int, book: str | None = None) -> State | None:
    """Design whatever a commission still lacks."""
    try:
        with running_job(RunKind.COMMISSION, run_id) as job:
            if shelf := shelf_to_read(job):
                catch_up(job, shelf, with_unfinished_books=book is None)
            steps.design_series(job)
            steps.design_arc(job)
            steps.design_book(job)
            steps.design_jacket(job)
            steps.plan_chapters(job)
            job.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None
