"""How a task finds its run, and anything else that is not a plain value.

Prefect copies context variables into the thread of each task, so none need be a parameter.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:  # a GPU worker does not load the database's code
    from operations.runs.context import RunContext

T = TypeVar("T")

active_run: ContextVar["RunContext"] = ContextVar("active_run")


def current_run() -> "RunContext":
    """Return the run that the calling flow or task works for."""
    return active_run.get()


@contextmanager
def providing(variable: ContextVar[T], value: T) -> Iterator[T]:
    """Set a context variable for the tasks that start inside the block."""
    token = variable.set(value)
    try:
        yield value
    finally:
        variable.reset(token)
