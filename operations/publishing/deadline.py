"""A limit on how long a visitor waits for a provider."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from typing import TypeVar

from inkreel.errors import ProviderError
from inkreel.providers.context import ProviderContext

T = TypeVar("T")


def with_deadline(
    seconds: float, context: ProviderContext, work: Callable[[ProviderContext], T]
) -> T:
    """Return what `work` does with the context, or raise `ProviderError` once the time is up.

    A request's own timeout is not enough: it counts only silence, and begins anew with each try.
    """
    end = time.monotonic() + seconds
    timeout = ProviderError(f"No answer came in {seconds:.0f} seconds.")

    def pause(delay: float) -> None:
        if time.monotonic() + delay > end:
            raise timeout
        context.pause(delay)

    settings = context.settings.model_copy(update={"request_seconds": seconds})
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work, replace(context, settings=settings, pause=pause))
    pool.shutdown(wait=False)
    if not wait([future], seconds).done:
        raise timeout
    return future.result()
