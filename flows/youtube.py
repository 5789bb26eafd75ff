"""From approved work to one video on YouTube."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, run_context
from models.tables import RunKind, RunState
from operations.runs.context import Cancelled, Parked
from operations.youtube.upload import upload_of
from tasks import youtube as steps


@flow(name="upload-video", flow_run_name="{book}, upload", persist_result=False)
def upload_video(book: str, run_id: int | None = None) -> State | None:
    """Carry out an upload that was asked for in Inkreel."""
    try:
        with (
            run_context(RunKind.UPLOAD, run_id, book) as ctx,
            # One at a time, so that no two send one video, make one playlist or take one slot.
            ctx.holding(f"youtube-{upload_of(ctx).material.channel}"),
        ):
            steps.take_stock(ctx)
            steps.pack(ctx)
            steps.send(ctx)
            steps.finish(ctx)
            ctx.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None
