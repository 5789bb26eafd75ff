"""What follows the locking of a book's chapters."""

from flows.context import recorded_flow
from models.tables import RunKind
from operations.books.books import get_book
from operations.providers.embedder_choice import embedder_in_use
from operations.writing.chapter_analysis import AnalysisScope
from tasks import memory as steps
from tasks.canon import embed_entities, hold_against_canon
from tasks.chapter_analysis import add_to_world, catch_up, study
from tasks.context import current_run


@recorded_flow(RunKind.LOCK, "lock-chapters", "{book}, story memory")
def lock_chapters(book: str, run_id: int | None = None) -> None:
    """Add locked chapters to story memory, and have Arthur read them. Leave `run_id` empty."""
    ctx = current_run()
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


@recorded_flow(RunKind.WORLD, "sum-up-book", "{book}, summing up")
def sum_up_book(book: str, run_id: int | None = None) -> None:
    """Add a book to its series' world document, finished or not. Leave `run_id` empty."""
    ctx = current_run()
    catch_up(ctx, AnalysisScope(ctx.book_id, with_drafts=True))
    add_to_world(ctx, get_book(ctx.workspace, book))
