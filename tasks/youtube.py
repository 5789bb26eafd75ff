"""The steps of an upload. Each does only what is missing."""

from operations.runs.context import Job
from operations.youtube import finalise, upload
from tasks.policy import step


@step
def take_stock(job: Job) -> None:
    upload.take_stock(job)


@step
def pack(job: Job) -> None:
    if upload.needs_packing(job):
        with job.step("render"):
            upload.pack(job)


@step
def send(job: Job) -> None:
    if not upload.upload_of(job).video_id:
        with job.step("upload"):
            upload.send(job)


@step
def finish(job: Job) -> None:
    with job.step("listing"):
        finalise.finish(job)
