"""The steps of an upload. Each does only what is missing."""

from operations.runs.context import RunContext
from operations.youtube import finalise, upload
from tasks.policy import step


@step
def take_stock(ctx: RunContext) -> None:
    upload.take_stock(ctx)


@step
def pack(ctx: RunContext) -> None:
    if upload.needs_packing(ctx):
        with ctx.step("render"):
            upload.pack(ctx)


@step
def send(ctx: RunContext) -> None:
    if not upload.upload_of(ctx).video_id:
        with ctx.step("upload"):
            upload.send(ctx)


@step
def finish(ctx: RunContext) -> None:
    with ctx.step("listing"):
        finalise.finish(ctx)
