"""The step of a check-up."""

from operations.runs.context import Job
from operations.workflows.doctor import refresh_and_check_up
from tasks.policy import step


@step
def refresh_and_check(job: Job) -> None:
    with job.step("check"):
        for warning in refresh_and_check_up(job.workspace):
            job.warn(warning)
