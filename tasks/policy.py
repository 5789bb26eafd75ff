"""When a task is tried again."""

from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.states import State

from inkreel.errors import Busy, RenderError


def _may_pass(task: object, task_run: object, state: State[Any]) -> bool:
    # A provider has made its own retries, and retrying it here would multiply them.
    error = state.result(raise_on_failure=False)
    return isinstance(error, OSError | RenderError | Busy)


# The database decides what is done, so Prefect must cache nothing.
step = task(
    retries=2,
    retry_delay_seconds=[1, 4],
    retry_condition_fn=_may_pass,
    cache_policy=NO_CACHE,
    persist_result=False,
)
