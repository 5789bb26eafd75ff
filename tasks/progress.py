"""The progress bars that Prefect's UI shows for a run."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from prefect.artifacts import create_progress_artifact, update_progress_artifact

_SECONDS_BETWEEN_UPDATES = 3
log = logging.getLogger(__name__)


class ProgressArtifacts:
    def __init__(self, label_of: Callable[[str], str] = str) -> None:
        self._label_of = label_of
        self._ids: dict[str, Any] = {}
        self._updated_at = 0.0

    def __call__(self, step: str, share: float) -> None:
        with ignoring_errors():
            if step not in self._ids:
                label = self._label_of(step)
                self._ids[step] = create_progress_artifact(100 * share, description=label)
            elif share == 1 or time.monotonic() - self._updated_at > _SECONDS_BETWEEN_UPDATES:
                self._updated_at = time.monotonic()
                update_progress_artifact(self._ids[step], 100 * share)


@contextmanager
def ignoring_errors() -> Iterator[None]:
    """Log an error in reporting to Prefect, which must not fail the run."""
    try:
        yield
    except Exception as error:
        log.warning("Prefect did not take a report: %s", error)
