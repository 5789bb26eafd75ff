"""The context that gives providers a workspace's keys, prices and spending caps."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from typing import TypeVar

from inkreel.errors import ProviderError
from inkreel.providers.context import ProviderContext
from inkreel.providers.protocols import Embedder
from inkreel.providers.registry import embedder_for
from models.workspace import Workspace
from operations.providers.embedders import embedder_in_use
from operations.providers.metering import Purpose, metered

log = logging.getLogger(__name__)

_MAX_WAIT_SECONDS = 10


def provider_context_for(
    workspace: Workspace, purpose: Purpose, warn: Callable[[str], None] = log.warning
) -> ProviderContext:
    """Return a context for interactive work. A run's steps use `RunContext.provider_context`."""
    return ProviderContext(
        workspace.settings,
        partial(metered, workspace, purpose, warn=warn),
        warn=warn,
        catalogue=workspace.catalogue,
        voices_folder=workspace.voices_folder,
        max_wait_seconds=_MAX_WAIT_SECONDS,
    )


def embedder_of(workspace: Workspace, step: str = "embed", book_id: int | None = None) -> Embedder:
    return embedder_for(
        embedder_in_use(workspace), provider_context_for(workspace, Purpose(step, book_id))
    )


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
