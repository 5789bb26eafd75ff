"""Noticing when a block of code changes a row or a file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listeners: ContextVar[tuple[Callable[[], None], ...]] = ContextVar("listeners", default=())


@contextmanager
def watching(listener: Callable[[], None]) -> Iterator[None]:
    """Other threads' changes are not heard, so two sessions of the app do not mix."""
    token = _listeners.set((*_listeners.get(), listener))
    try:
        yield
    finally:
        _listeners.reset(token)


def note_change() -> None:
    for listener in _listeners.get():
        listener()
