"""The tasks in which Arthur reads chapters and learns from them."""

from inkreel.errors import CapReached, ProviderError, QuotaSpent
from inkreel.providers.llm.model_ranking import LlmRole
from models.queries.books import book_with_id
from models.tables import Book
from operations.memory.index_chapters import entries_to_embed
from operations.runs.llm import NO_MODEL_MESSAGE, llm_setting_for
from operations.writing import chapter_analysis, world
from operations.writing.chapter_analysis import AnalysisScope
from tasks import memory
from tasks.context import current_run
from tasks.policy import retrying_task

READING_PARTS = {
    "the summary": chapter_analysis.summarise,
    "the handoff": chapter_analysis.write_handoffs,
    "the cast": chapter_analysis.record_scene_states,
    "story memory": chapter_analysis.store_facts_and_cast,
}
_PARTS = READING_PARTS | {"the craft notes": chapter_analysis.learn_from_feedback}
_WORLD = "the world document"


@retrying_task("Read for {part}")
def analyse(part: str, scope: AnalysisScope) -> None:
    _PARTS[part](current_run(), scope)


@retrying_task("Add book {book_id} to the world document")
def add_to_world(book_id: int) -> None:
    ctx = current_run()
    world.add_to_world(ctx, book_with_id(ctx.workspace, book_id))


def catch_up(scope: AnalysisScope, *, with_unfinished_books: bool = False) -> None:
    """Analyse the chapters before other work. One that cannot be read gives only a warning."""
    try:
        analyse_all(scope, with_unfinished_books=with_unfinished_books)
    except (QuotaSpent, CapReached):
        raise
    except ProviderError as error:
        current_run().warn(str(error))
    embed_facts(scope)


def embed_facts(scope: AnalysisScope) -> None:
    """Embed the facts that reading the chapters has put in story memory."""
    with current_run().workspace.db.read() as session:
        book_ids = sorted({chapter.book.id for chapter in scope.chapters(session)})
        with_gaps = [book_id for book_id in book_ids if entries_to_embed(session, book_id)]
    for book_id in with_gaps:
        memory.embed(book_id)


def analyse_all(scope: AnalysisScope, *, with_unfinished_books: bool = False) -> None:
    """Do every part that can be done, and then raise for those that could not."""
    ctx = current_run()
    book = book_with_id(ctx.workspace, scope.book_id)
    if not book.is_arthurs:
        return
    if not llm_setting_for(ctx.workspace, LlmRole.LOGIC, book.id):
        ctx.warn(f"Arthur has not read the chapter. {NO_MODEL_MESSAGE}")
        return
    errors: dict[str, ProviderError] = {}
    with ctx.holding(f"series-{book.series_id}"):  # or a lock and a draft would both pay
        for part in [*_PARTS, _WORLD]:
            try:
                if part == _WORLD:
                    _update_world(book, with_unfinished_books)
                else:
                    analyse(part, scope)
            except (QuotaSpent, CapReached):
                raise
            except ProviderError as error:
                errors[part] = error
    if errors:
        raise ProviderError(
            f"Arthur's reading lacks {', '.join(errors)}. Every lock stands, and running this "
            "again does only what is missing.",
            next(iter(errors.values())),
        )


def _update_world(book: Book, with_unfinished_books: bool) -> None:
    with current_run().workspace.db.read() as session:
        due_books = world.books_to_sum_up(session, book, with_unfinished=with_unfinished_books)
    for due_book in due_books:
        add_to_world(due_book.id)
