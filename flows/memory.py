"""What follows the locking of a book's chapters."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, run_context
from models.tables import RunKind, RunState
from operations.books.books import get_book
from operations.providers.embedder_choice import embedder_in_use
from operations.runs.context import Cancelled, Parked
from operations.writing.chapter_analysis import AnalysisScope
from tasks import memory as steps
from tasks.canon import embed_entities, hold_against_canon
from tasks.chapter_analysis import add_to_world, catch_up, study


@flow(name="lock-chapters", flow_run_name="{book}, story memory", persist_result=False)
def lock_chapters(book: str, run_id: int | None = None) -> State | None:
    """Add locked chapters to story memory, and have Arthur read them. Leave `run_id` empty."""
    try:
        with run_context(RunKind.LOCK, run_id, book) as ctx:
            ctx.note(f"Providers: embedder {embedder_in_use(ctx.workspace)}")
            chapter_ids = steps.find_gaps(ctx)
            steps.cut_passages(ctx, chapter_ids)
            steps.choose_style_examples(ctx, chapter_ids)
            try:
                study(ctx, AnalysisScope(ctx.book_id))
                hold_against_canon(ctx, with_drafts=False)
            finally:  # the facts that were read are embedded, and the passages in any case
                steps.embed(ctx, ctx.book_id)
                embed_entities(ctx, ctx.book_id)
            ctx.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None


@flow(name="sum-up-book", flow_run_name="{book}, summing up", persist_result=False)
def sum_up_book(book: str, run_id: int | None = None) -> State | None:
    """Add a book to its series' world document, finished or not. Leave `run_id` empty."""
    try:
        with run_context(RunKind.WORLD, run_id, book) as ctx:
            catch_up(ctx, AnalysisScope(ctx.book_id, with_drafts=True))
            add_to_world(ctx, get_book(ctx.workspace, book))
            ctx.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None
