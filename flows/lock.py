"""What follows the locking of a book's chapters."""

from prefect import flow
from prefect.runtime import flow_run

from flows.context import open_job
from models.tables import RunState
from tasks import memory as steps


@flow(name="lock-chapters", persist_result=False)
def lock_chapters(run_id: int) -> None:
    job = open_job(run_id)
    with job.running(str(flow_run.id)):
        job.note(f"Providers: embedder {job.workspace.settings.embedder}")
        chapter_ids = steps.find_gaps(job)
        steps.cut_passages(job, chapter_ids)
        steps.choose_style_examples(job, chapter_ids)
        steps.embed(job)
        job.update(state=RunState.FINISHED)
