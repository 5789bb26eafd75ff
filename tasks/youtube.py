"""The tasks of an upload. Each does only what is missing."""

from operations.youtube import finalise, upload
from tasks.context import current_run
from tasks.policy import retrying_task


@retrying_task("Check the channel")
def check_channel() -> None:
    upload.check_channel(current_run())


@retrying_task("Prepare the video")
def prepare_video() -> None:
    ctx = current_run()
    if upload.needs_packing(ctx):
        with ctx.step("render"):
            upload.pack(ctx)


@retrying_task("Send the video")
def send_video() -> None:
    ctx = current_run()
    if not upload.upload_of(ctx).video_id:
        with ctx.step("upload"):
            upload.send(ctx)


@retrying_task("Finish the listing")
def finish_listing() -> None:
    ctx = current_run()
    with ctx.step("listing"):
        finalise.finish(ctx)
