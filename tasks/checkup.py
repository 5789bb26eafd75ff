"""The step of a check-up."""

from operations.runs.context import RunContext
from operations.workflows.doctor import refresh_and_check_up
from tasks.policy import step


@step
def refresh_and_check(ctx: RunContext) -> None:
    with ctx.step("check"):
        for warning in refresh_and_check_up(ctx.workspace):
            ctx.warn(warning)
