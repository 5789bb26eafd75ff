"""What follows the locking of a book's chapters."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, running_job
from models.tables import RunKind, RunState
from operations.books.books import get_book
from operations.providers.embedder_choice import embedder_in_use
from operations.runs.context import Cancelled, Parked
from operations.writing.chapter_analysis import Shelf
from tasks import memory as steps
from tasks.canon import embed_entities, hold_against_canon
from tasks.chapter_analysis import add_to_world, catch_up, study


@flow(name="lock-chapters", flow_run_name="{book}, story memory", persist_result=False)
def lock_chapters(book: str, run_id: int | None = None) -> State | None:
    """Add locked chapters to story memory, and have Arthur read them. Leave `run_id` empty."""
    try:
        with running_job(RunKind.LOCK, run_id, book) as job:
            job.note(f"Providers: embedder {embedder_in_use(job.workspace)}")
            chapter_ids = steps.find_gaps(job)
            steps.cut_passages(job, chapter_ids)
            steps.choose_style_examples(job, chapter_ids)
            try:
                study(job, Shelf(job.book_id))
                hold_against_canon(job, with_drafts=False)
            finally:  # the facts that were read are embedded, and the passages in any case
                steps.embed(job, job.book_id)
                embed_entities(job, job.book_id)
            job.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None


@flow(name="sum-up-book", flow_run_name="{book}, summing up", persist_result=False)
def sum_up_book(book: str, run_id: int | None = None) -> State | None:
    """Add a book to its series' world document, finished or not. Leave `run_id` empty."""
    try:
        with running_job(RunKind.WORLD, run_id, book) as job:
            catch_up(job, Shelf(job.book_id, with_drafts=True))
            add_to_world(job, get_book(job.workspace, book))
            job.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None
