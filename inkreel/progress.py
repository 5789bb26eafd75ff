"""The callback through which long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Takes the units done and the units in all. It may be called from any thread."""


def ignore_progress(done: int, total: int) -> None:
    """Ignore the progress."""
