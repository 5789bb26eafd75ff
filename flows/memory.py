"""The flows that add locked chapters to story memory, and a book to its world document."""

from flows.context import recorded_flow
from models.tables import EntryKind, RunKind
from operations.providers.embedders import embedder_in_use
from operations.writing.chapter_analysis import AnalysisScope
from tasks import memory
from tasks.canon import check_against_canon, embed_entities
from tasks.chapter_analysis import add_to_world, analyse_all, catch_up
from tasks.context import current_run


@recorded_flow(RunKind.LOCK, "lock-chapters", "{book}, story memory")
def lock_chapters(book: str, run_id: int | None = None) -> None:
    """Add locked chapters to story memory, and have Arthur read them. Leave `run_id` empty."""
    ctx = current_run()
    ctx.note(f"Providers: embedder {embedder_in_use(ctx.workspace)}")
    chapter_ids = memory.find_gaps()
    memory.cut_chapters("passages", EntryKind.PASSAGE, chapter_ids)
    memory.cut_chapters("style", EntryKind.STYLE_EXAMPLE, chapter_ids)
    try:
        analyse_all(AnalysisScope(ctx.book_id))
        check_against_canon(with_drafts=False)
    finally:  # the facts that were read are embedded, and the passages in any case
        memory.embed(ctx.book_id)
        embed_entities(ctx.book_id)


@recorded_flow(RunKind.WORLD, "sum-up-book", "{book}, summing up")
def sum_up_book(book: str, run_id: int | None = None) -> None:
    """Add a book to its series' world document, finished or not. Leave `run_id` empty."""
    ctx = current_run()
    catch_up(AnalysisScope(ctx.book_id, with_drafts=True))
    add_to_world(ctx.book_id)
