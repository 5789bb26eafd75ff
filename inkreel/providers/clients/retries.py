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
    """A fault that the same request may not meet again."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait
        """The seconds that the server asked for."""


class Overloaded(TransientError):
    """The service turned the request away for now. It charged nothing, so tries are free."""


def with_retries(request: Callable[[], T], context: ProviderContext, retries: int = RETRIES) -> T:
    """Return what `request` does, calling it again after a `TransientError` fault.

    An overload is waited out for `context.max_wait_seconds`, and then raises `QuotaSpent`, which
    parks a run. Any other fault may have been paid for, and gets only `retries` more tries.
    No error that leaves here holds a key, or a vendor's exception that might.
    """
    faults: list[TransientError] = []

    def attempt() -> T:
        try:
            return request()
        except ProviderError as error:
            fault = error
        fault.args = (context.settings.without_secrets(str(fault)),)
        fault.__cause__ = fault.__context__ = None
        if isinstance(fault, TransientError):
            faults.append(fault)
        raise fault

    def wait(state: RetryCallState) -> float:
        asked = faults[-1].wait
        return _BACKOFF(state) if asked is None else asked

    def should_stop(state: RetryCallState) -> bool:
        failures = sum(not isinstance(fault, Overloaded) for fault in faults)
        if not retries or failures > retries:
            return True
        if isinstance(faults[-1], Overloaded):
            return state.idle_for + state.upcoming_sleep > context.max_wait_seconds
        return state.upcoming_sleep > context.max_wait_seconds

    def report_wait(state: RetryCallState) -> None:
        if isinstance(faults[-1], Overloaded):
            context.report_wait(f"{faults[-1]} Trying again in {state.upcoming_sleep:.0f} s.")

    def give_up(state: RetryCallState) -> T:
        raise _final_error(faults, context.max_wait_seconds)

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
        if any(isinstance(fault, Overloaded) for fault in faults):
            context.report_wait(None)


def _final_error(faults: list[TransientError], max_wait_seconds: float) -> ProviderError:
    fault, asked = faults[-1], faults[-1].wait or 0
    message = f"{fault} It was tried {len(faults)} times." if len(faults) > 1 else str(fault)
    now = datetime.now(UTC)
    if asked > max_wait_seconds:
        message += f" It asks for a wait of {asked:,.0f} seconds."
        return QuotaSpent(message, now + timedelta(seconds=asked))
    if isinstance(fault, Overloaded):
        return QuotaSpent(message, now + timedelta(seconds=_PARKED_SECONDS))
    return ProviderError(message)
