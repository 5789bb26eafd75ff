"""From a premise to a planned book."""

from flows.context import recorded_flow
from models.tables import RunKind
from operations.writing.design_steps import shelf_to_read
from tasks import writing as steps
from tasks.chapter_analysis import catch_up
from tasks.context import current_run


@recorded_flow(RunKind.COMMISSION, "commission", "Commission")
def commission(run_id: int, book: str | None = None) -> None:
    """Design whatever a commission still lacks."""
    ctx = current_run()
    if shelf := shelf_to_read(ctx):
        catch_up(ctx, shelf, with_unfinished_books=book is None)
    steps.design_series(ctx)
    steps.design_arc(ctx)
    steps.design_book(ctx)
    steps.design_jacket(ctx)
    steps.plan_chapters(ctx)
