"""How an operation starts a flow without knowing Prefect."""

from typing import Protocol


class Runner(Protocol):
    @property
    def on_stack(self) -> bool:
        """Whether runs go on in the background, and wait at gates instead of ending there."""

    def start(self, run_id: int) -> None:
        """Set a queued run going. Without the stack, return when it has ended, or raise."""
