"""The flow that uploads one video to YouTube."""

from flows.context import recorded_flow
from models.tables import RunKind
from operations.youtube.upload import upload_of
from tasks import youtube
from tasks.context import current_run


@recorded_flow(RunKind.UPLOAD, "upload-video", "{book}, upload")
def upload_video(book: str, run_id: int | None = None) -> None:
    """Carry out an upload that was asked for in Inkreel."""
    ctx = current_run()
    # One at a time, so that no two send one video, make one playlist or take one slot.
    with ctx.holding(f"youtube-{upload_of(ctx).material.channel}"):
        youtube.check_channel()
        youtube.prepare_video()
        youtube.send_video()
        youtube.finish_listing()
