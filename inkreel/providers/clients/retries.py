"""The one layer in which a request to a service is tried again."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from inkreel.errors import ProviderError, QuotaSpent
from inkreel.providers.context import ProviderContext

T = TypeVar("T")

RETRIES = 3
OVERLOAD_STATUSES = (429, 502, 503, 529)
"""Not 500 or 504: a request can cause those by itself, and would be parked for ever."""
_BACKOFF = wait_exponential(max=60)  # 1, 2, 4 … seconds
_PARKED_SECONDS = 15 * 60


class TransientError(ProviderError):
    """A failure that may not recur if the request is sent again."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait
        """The seconds that the server asked for."""


class Overloaded(TransientError):
    """The service turned the request away for now. It charged nothing, so tries are free."""


def with_retries(request: Callable[[], T], context: ProviderContext, retries: int = RETRIES) -> T:
    """Return the result of `request`, calling it again after a `TransientError`.

    An overload is waited out for `context.max_wait_seconds`, and then raises `QuotaSpent`, which
    parks a run. Any other failure may have been paid for, and gets only `retries` more tries.
    No error that leaves here holds a key, or a vendor's exception that might.
    """
    errors: list[TransientError] = []

    def attempt() -> T:
        try:
            return request()
        except ProviderError as caught:
            error = caught
        error.args = (context.settings.without_secrets(str(error)),)
        error.__cause__ = error.__context__ = None
        if isinstance(error, TransientError):
            errors.append(error)
        raise error

    def wait(state: RetryCallState) -> float:
        requested_wait = errors[-1].wait
        return _BACKOFF(state) if requested_wait is None else requested_wait

    def should_stop(state: RetryCallState) -> bool:
        failures = sum(not isinstance(error, Overloaded) for error in errors)
        if not retries or failures > retries:
            return True
        if isinstance(errors[-1], Overloaded):
            return state.idle_for + state.upcoming_sleep > context.max_wait_seconds
        return state.upcoming_sleep > context.max_wait_seconds

    def report_wait(state: RetryCallState) -> None:
        if isinstance(errors[-1], Overloaded):
            context.report_wait(f"{errors[-1]} Trying again in {state.upcoming_sleep:.0f} s.")

    def give_up(state: RetryCallState) -> T:
        raise _final_error(errors, context.max_wait_seconds)

    retrying = Retrying(
        retry=retry_if_exception_type(TransientError),
        wait=wait,
        stop=should_stop,
        sleep=context.pause,
        before_sleep=report_wait,
        retry_error_callback=give_up,
    )
    try:
        return retrying(attempt)
    finally:
        if any(isinstance(error, Overloaded) for error in errors):
            context.report_wait(None)


def _final_error(errors: list[TransientError], max_wait_seconds: float) -> ProviderError:
    error, requested_wait = errors[-1], errors[-1].wait or 0
    message = f"{error} It was tried {len(errors)} times." if len(errors) > 1 else str(error)
    now = datetime.now(UTC)
    if requested_wait > max_wait_seconds:
        message += f" It asks for a wait of {requested_wait:,.0f} seconds."
        return QuotaSpent(message, now + timedelta(seconds=requested_wait))
    if isinstance(error, Overloaded):
        return QuotaSpent(message, now + timedelta(seconds=_PARKED_SECONDS))
    return ProviderError(message)
