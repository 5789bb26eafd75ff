"""What Prefect's own pages show of a run: progress bars and a summary."""

import logging
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from prefect.artifacts import (
    create_markdown_artifact,
    create_progress_artifact,
    update_progress_artifact,
)

_SECONDS_BETWEEN_UPDATES = 3
log = logging.getLogger(__name__)


class ProgressArtifacts:
    def __init__(self, labels: Mapping[str, str] | None = None) -> None:
        self._labels = labels or {}
        self._ids: dict[str, Any] = {}
        self._updated_at = 0.0

    def __call__(self, step: str, share: float) -> None:
        with _never_failing_the_run():
            if step not in self._ids:
                label = self._labels.get(step, step)
                self._ids[step] = create_progress_artifact(100 * share, description=label)
            elif share == 1 or time.monotonic() - self._updated_at > _SECONDS_BETWEEN_UPDATES:
                self._updated_at = time.monotonic()
                update_progress_artifact(self._ids[step], 100 * share)


def publish_summary(markdown: str) -> None:
    with _never_failing_the_run():
        create_markdown_artifact(markdown, description="Summary")


def as_text(text: object) -> str:
    """Return Markdown that shows exactly this."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", str(text))


@contextmanager
def _never_failing_the_run() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning("Prefect did not take a report: %s", error)
