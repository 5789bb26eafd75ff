"""The step of a check-up."""

from operations.job import Job
from operations.system.doctor import check_up
from operations.system.roles import refresh_offers
from tasks.policy import step


@step
def refresh_and_check(job: Job) -> None:
    with job.step("check"):
        for warning in refresh_offers(job.workspace):
            job.warn(warning)
        check_up(job.workspace)
