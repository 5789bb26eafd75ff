"""Refreshing the style guidelines."""

from flows.context import recorded_flow
from models.tables import RunKind
from tasks.context import current_run
from tasks.writing import review_phrases


@recorded_flow(RunKind.STYLE, "review-style", "Refresh style guidelines")
def review_style(run_id: int | None = None) -> None:
    """Review the banned phrases, if Arthur has written anything new. Leave `run_id` empty."""
    ctx = current_run()
    review_phrases(ctx)
