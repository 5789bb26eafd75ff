"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Takes the units done and the units in all. It may be called from any thread."""


def unobserved(done: int, total: int) -> None:
    """The progress of work that nobody watches."""
