"""The steps in which Arthur reads chapters and learns from them."""

from collections.abc import Callable

from inkreel.errors import CapReached, ProviderError, QuotaSpent
from inkreel.providers.llm.model_ranking import Role
from models.tables import Book
from operations.memory.index_chapters import entries_to_embed
from operations.runs.context import Job
from operations.runs.llm import NO_MODEL, setting_for
from operations.writing import chapter_analysis, world
from operations.writing.chapter_analysis import Shelf
from tasks import memory
from tasks.policy import step

summarise = step(chapter_analysis.summarise)
hand_off = step(chapter_analysis.hand_off)
take_stock = step(chapter_analysis.take_stock)
file_readings = step(chapter_analysis.file_readings)
learn_from_feedback = step(chapter_analysis.learn_from_feedback)
add_to_world = step(world.add_to_world)


def catch_up(job: Job, shelf: Shelf, *, with_unfinished_books: bool = False) -> None:
    """Study before other work, which a chapter that cannot be read must not hold up for ever."""
    try:
        study(job, shelf, with_unfinished_books=with_unfinished_books)
    except (QuotaSpent, CapReached):
        raise
    except ProviderError as error:
        job.warn(str(error))
    embed_facts(job, shelf)


def embed_facts(job: Job, shelf: Shelf) -> None:
    """Reading a chapter files its facts in story memory, which must not be left with a gap."""
    with job.workspace.db.read() as session:
        read = sorted({told.book.id for told in shelf.chapters(session)})
        waiting = [book_id for book_id in read if entries_to_embed(session, book_id)]
    for book_id in waiting:
        memory.embed(job, book_id)


def study(job: Job, shelf: Shelf, *, with_unfinished_books: bool = False) -> None:
    """Take every step that can be taken, and then raise for those that could not."""
    with job.workspace.db.read() as session:
        book = session.get_one(Book, shelf.book_id)
    if not book.is_arthurs:
        return
    if not setting_for(job.workspace, Role.LOGIC, book.id):
        job.warn(f"Arthur has not read the chapter. {NO_MODEL}")
        return

    def sum_up(job: Job, shelf: Shelf) -> None:
        with job.workspace.db.read() as session:
            due = world.books_to_sum_up(session, book, with_unfinished=with_unfinished_books)
        for one in due:
            add_to_world(job, one)

    steps: dict[str, Callable[[Job, Shelf], object]] = {
        "the summary": summarise,
        "the handoff": hand_off,
        "the cast": take_stock,
        "story memory": file_readings,
        "the craft notes": learn_from_feedback,
        "the world document": sum_up,
    }
    faults: dict[str, ProviderError] = {}
    with job.holding(f"series-{book.series_id}"):  # or a lock and a draft would both pay
        for name, take in steps.items():
            try:
                take(job, shelf)
            except (QuotaSpent, CapReached):
                raise
            except ProviderError as error:
                faults[name] = error
    if faults:
        raise ProviderError(
            f"Arthur's reading lacks {', '.join(faults)}. Every lock stands, and running this "
            f"again does only what is missing. {next(iter(faults.values()))}"
        )
