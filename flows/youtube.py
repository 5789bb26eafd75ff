"""From approved work to one video on YouTube."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, running_job
from models.tables import RunKind, RunState
from operations.runs.context import Cancelled, Parked
from operations.youtube.upload import upload_of
from tasks import youtube as steps


@flow(name="upload-video", flow_run_name="{book}, upload", persist_result=False)
def upload_video(book: str, run_id: int | None = None) -> State | None:
    """Carry out an upload that was asked for in Inkreel."""
    try:
        with (
            running_job(RunKind.UPLOAD, run_id, book) as job,
            # One at a time, so that no two send one video, make one playlist or take one slot.
            job.holding(f"youtube-{upload_of(job).material.channel}"),
        ):
            steps.take_stock(job)
            steps.pack(job)
            steps.send(job)
            steps.finish(job)
            job.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None
