"""The one layer in which a request to a service is tried again."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from inkreel.errors import ProviderError, QuotaSpent
from inkreel.providers.hookup import Hookup

T = TypeVar("T")

RETRIES = 3
_USUAL_WAIT_SECONDS = 2
_LONGEST_WAIT_SECONDS = 300


class Passing(ProviderError):
    """A fault that the same request may not meet again."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait
        """The seconds that the server asked for."""


def with_retries(request: Callable[[], T], hookup: Hookup, retries: int = RETRIES) -> T:
    """Return what `request` does, calling it again after a `Passing` fault.

    No error that leaves here holds a key, or a vendor's exception that might.
    """
    retries_left = retries
    while True:
        try:
            return request()
        except ProviderError as error:
            fault = error
        fault.args = (hookup.settings.without_secrets(str(fault)),)
        fault.__cause__ = fault.__context__ = None
        if not isinstance(fault, Passing):
            raise fault
        wait = _USUAL_WAIT_SECONDS if fault.wait is None else fault.wait
        if wait > _LONGEST_WAIT_SECONDS:
            raise QuotaSpent(str(fault), datetime.now(UTC) + timedelta(seconds=wait))
        if not retries_left:
            raise ProviderError(
                f"{fault} It was tried {retries + 1} times." if retries else str(fault)
            )
        retries_left -= 1
        hookup.pause(wait)
