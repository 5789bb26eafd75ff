"""The context that gives providers a workspace's keys, prices and spending caps."""

import logging
from collections.abc import Callable
from functools import partial

from inkreel.providers.context import ProviderContext
from inkreel.providers.protocols import Embedder
from inkreel.providers.registry import embedder_for
from models.workspace import Workspace
from operations.providers.embedder_choice import embedder_in_use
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
