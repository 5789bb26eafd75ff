"""When a task is retried, and how one is mapped over scenes or takes."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, ParamSpec, TypeVar

from prefect import Task, task
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture, as_completed, wait
from prefect.states import State

from inkreel.errors import Busy, RenderError
from tasks.context import current_run

P = ParamSpec("P")
R = TypeVar("R")


def retrying_task(run_name: str) -> Callable[[Callable[P, R]], Task[P, R]]:
    """Make a function a Prefect task that is tried again after a passing error.

    `run_name` is what Prefect's UI shows, and may name parameters: "Paint scene {number}".
    One such task must not call another, or their retries would multiply.
    """
    return task(
        task_run_name=run_name,
        retries=2,
        retry_delay_seconds=[1, 4],
        retry_condition_fn=_is_transient,
        cache_policy=NO_CACHE,  # the database decides what is done
        persist_result=False,
    )


def _is_transient(task: object, task_run: object, state: State[Any]) -> bool:
    # A provider has made its own retries, and retrying it here would multiply them.
    error = state.result(raise_on_failure=False)
    return isinstance(error, OSError | RenderError | Busy)


def fan_out(task: Task[..., R], *arguments: Iterable[Any], max_at_once: int) -> Iterator[R]:
    """Map a task over the arguments, as `map` does, and yield each result when it is ready.

    `Task.map` would start every item, even after one has met a spent quota or a refusal. Here
    nothing more starts once a task run has failed for good. Those under way finish, and then the
    error of the earliest item is raised as it was.
    """
    running: dict[PrefectFuture[R], int] = {}
    errors: dict[int, Exception] = {}

    def collect_one() -> Iterator[R]:
        future = next(as_completed(list(running)))
        position = running.pop(future)
        try:
            result = future.result()
        except Exception as error:
            errors[position] = error
        else:
            yield result

    try:
        for position, values in enumerate(zip(*arguments, strict=True)):
            if len(running) == max_at_once:
                yield from collect_one()
            if errors:
                break
            current_run().pause(0)  # raises if the run is cancelled
            if max_at_once == 1:  # in this thread, where Ctrl-C reaches it and a model can stay
                yield task(*values)
            else:
                running[task.submit(*values)] = position
        while running:
            yield from collect_one()
    finally:
        wait(list(running))
    if errors:
        raise errors[min(errors)]


step = task(
    retries=2,
    retry_delay_seconds=[1, 4],
    retry_condition_fn=_is_transient,
    cache_policy=NO_CACHE,
    persist_result=False,
)
