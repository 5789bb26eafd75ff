"""The steps in which Arthur reads chapters and learns from them."""

from collections.abc import Callable

from inkreel.errors import CapReached, ProviderError, QuotaSpent
from inkreel.providers.llm.model_ranking import LlmRole
from models.tables import Book
from operations.memory.index_chapters import entries_to_embed
from operations.runs.context import RunContext
from operations.runs.llm import NO_MODEL, setting_for
from operations.writing import chapter_analysis, world
from operations.writing.chapter_analysis import AnalysisScope
from tasks import memory
from tasks.policy import step

summarise = step(chapter_analysis.summarise)
hand_off = step(chapter_analysis.hand_off)
take_stock = step(chapter_analysis.take_stock)
file_readings = step(chapter_analysis.file_readings)
learn_from_feedback = step(chapter_analysis.learn_from_feedback)
add_to_world = step(world.add_to_world)


def catch_up(ctx: RunContext, shelf: AnalysisScope, *, with_unfinished_books: bool = False) -> None:
    """Study before other work, which a chapter that cannot be read must not hold up for ever."""
    try:
        study(ctx, shelf, with_unfinished_books=with_unfinished_books)
    except (QuotaSpent, CapReached):
        raise
    except ProviderError as error:
        ctx.warn(str(error))
    embed_facts(ctx, shelf)


def embed_facts(ctx: RunContext, shelf: AnalysisScope) -> None:
    """Reading a chapter files its facts in story memory, which must not be left with a gap."""
    with ctx.workspace.db.read() as session:
        read = sorted({told.book.id for told in shelf.chapters(session)})
        waiting = [book_id for book_id in read if entries_to_embed(session, book_id)]
    for book_id in waiting:
        memory.embed(ctx, book_id)


def study(ctx: RunContext, shelf: AnalysisScope, *, with_unfinished_books: bool = False) -> None:
    """Take every step that can be taken, and then raise for those that could not."""
    with ctx.workspace.db.read() as session:
        book = session.get_one(Book, shelf.book_id)
    if not book.is_arthurs:
        return
    if not setting_for(ctx.workspace, LlmRole.LOGIC, book.id):
        ctx.warn(f"Arthur has not read the chapter. {NO_MODEL}")
        return

    def sum_up(ctx: RunContext, shelf: AnalysisScope) -> None:
        with ctx.workspace.db.read() as session:
            due = world.books_to_sum_up(session, book, with_unfinished=with_unfinished_books)
        for one in due:
            add_to_world(ctx, one)

    steps: dict[str, Callable[[RunContext, AnalysisScope], object]] = {
        "the summary": summarise,
        "the handoff": hand_off,
        "the cast": take_stock,
        "story memory": file_readings,
        "the craft notes": learn_from_feedback,
        "the world document": sum_up,
    }
    faults: dict[str, ProviderError] = {}
    with ctx.holding(f"series-{book.series_id}"):  # or a lock and a draft would both pay
        for name, take in steps.items():
            try:
                take(ctx, shelf)
            except (QuotaSpent, CapReached):
                raise
            except ProviderError as error:
                faults[name] = error
    if faults:
        raise ProviderError(
            f"Arthur's reading lacks {', '.join(faults)}. Every lock stands, and running this "
            f"again does only what is missing. {next(iter(faults.values()))}"
        )
