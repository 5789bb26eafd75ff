"""Sweeping a book for what breaks its continuity."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, run_context
from models.tables import RunKind, RunState
from operations.books.books import get_book
from operations.runs.context import Cancelled, Parked
from operations.workflows.continuity_check import shelf_to_check
from tasks import canon, chapter_analysis


@flow(name="check-book", flow_run_name="{book}, continuity check", persist_result=False)
def check_book(book: str, run_id: int | None = None) -> State | None:
    """Have a model read whatever has changed since the last check. Leave `run_id` empty."""
    try:
        with run_context(RunKind.CHECK, run_id, book) as ctx:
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
            ctx.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None
