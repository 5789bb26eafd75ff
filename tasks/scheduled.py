"""The tasks of scheduled rounds, the check-up and the style review."""

from datetime import datetime

from prefect import task
from prefect.cache_policies import NO_CACHE

from models.workspace import Workspace
from operations.agent_tools.rounds import run_scheduled_round
from operations.workflows.doctor import refresh_and_run_checks
from operations.writing import phrase_review
from tasks.context import current_run
from tasks.policy import retrying_task


@task(task_run_name="Round: {name}", cache_policy=NO_CACHE, persist_result=False)
def serve_round(name: str, due_at: datetime) -> bool:
    """Return False if a later round has covered this one. The next tick is its only retry."""
    return run_scheduled_round(Workspace(), name, due_at)


@retrying_task("Check the system")
def refresh_and_check() -> None:
    ctx = current_run()
    with ctx.step("check"):
        for warning in refresh_and_run_checks(ctx.workspace):
            ctx.warn(warning)


@retrying_task("Review the banned phrases")
def review_phrases() -> None:
    phrase_review.review(current_run())
