"""Sweeping a book for what breaks its continuity."""

from flows.context import recorded_flow
from models.tables import RunKind
from operations.books.books import get_book
from operations.workflows.continuity_check import shelf_to_check
from tasks import canon, chapter_analysis
from tasks.context import current_run


@recorded_flow(RunKind.CHECK, "check-book", "{book}, continuity check")
def check_book(book: str, run_id: int | None = None) -> None:
    """Have a model read whatever has changed since the last check. Leave `run_id` empty."""
    ctx = current_run()
    checked, shelf = get_book(ctx.workspace, book), shelf_to_check(ctx.book_id)
    with ctx.holding(f"series-{checked.series_id}"):
        chapter_analysis.summarise(ctx, shelf)
        chapter_analysis.hand_off(ctx, shelf)
        chapter_analysis.take_stock(ctx, shelf)
        chapter_analysis.file_readings(ctx, shelf)
    chapter_analysis.embed_facts(ctx, shelf)
    canon.read_claims(ctx, checked, with_drafts=True)
    canon.read_for_plot(ctx, checked)
    canon.embed_entities(ctx, checked.id)
