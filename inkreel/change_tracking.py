"""Noticing when a block of code changes a row or a file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listeners: ContextVar[tuple[Callable[[], None], ...]] = ContextVar("listeners", default=())


@contextmanager
def tracking_changes(listener: Callable[[], None]) -> Iterator[None]:
    """Call `listener` at each change in this thread only, so that the app's sessions do not mix."""
    token = _listeners.set((*_listeners.get(), listener))
    try:
        yield
    finally:
        _listeners.reset(token)


def note_change() -> None:
    for listener in _listeners.get():
        listener()
