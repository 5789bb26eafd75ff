"""What follows the locking of a book's chapters."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, running_job
from models.tables import RunKind, RunState
from operations.job import Cancelled, Parked
from tasks import memory as steps


@flow(name="lock-chapters", flow_run_name="{book}, story memory", persist_result=False)
def lock_chapters(book: str, run_id: int | None = None) -> State | None:
    """Add a book's locked chapters to story memory. Leave `run_id` empty."""
    try:
        with running_job(RunKind.LOCK, run_id, book) as job:
            job.note(f"Providers: embedder {job.workspace.settings.embedder}")
            chapter_ids = steps.find_gaps(job)
            steps.cut_passages(job, chapter_ids)
            steps.choose_style_examples(job, chapter_ids)
            steps.embed(job)
            job.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None
