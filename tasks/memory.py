"""The tasks that add a locked chapter to story memory."""

from inkreel.errors import Conflict, NotFound, ProviderError, QuotaSpent
from inkreel.providers.registry import embedder_for
from inkreel.remedies import Remedy, join_message
from models.tables import EntryKind
from operations.canon.entity_vectors import embed_entities_for
from operations.memory import index_chapters
from operations.memory.embed import switch_embedder_if_needed
from operations.memory.gaps import books_named
from operations.providers.embedders import embedder_in_use
from tasks.context import current_run
from tasks.policy import retrying_task

_GAP = join_message(
    "The lock stands, but its text is searched by keywords alone", Remedy.FILL_MEMORY_LATER()
)


@retrying_task("Find the gaps in story memory")
def find_gaps() -> list[int]:
    """Return the ids of the chapters that story memory does not have whole."""
    ctx = current_run()
    with ctx.workspace.db.read() as session:
        return index_chapters.chapters_with_gaps(session, ctx.book_id)


@retrying_task("Cut the chapters for story memory: {step}")
def cut_chapters(step: str, kind: EntryKind, chapter_ids: list[int]) -> None:
    ctx = current_run()
    with ctx.step(step):
        for done, chapter_id in enumerate(chapter_ids):
            ctx.progress(done, len(chapter_ids))
            index_chapters.cut_chapter(ctx.workspace, chapter_id, [kind])


@retrying_task("Embed book {book_id}")
def embed(book_id: int) -> None:
    ctx = current_run()
    with ctx.step("embed"):
        try:
            if switch_embedder_if_needed(ctx.workspace, ctx.progress):
                ctx.note("Story memory was embedded again, for a book that is not in English.")
                with ctx.workspace.db.read() as session:
                    books = books_named(session, None)
                for book in books:
                    embed_entities_for(ctx, book.id)
            embedder = embedder_for(embedder_in_use(ctx.workspace), ctx.provider_context)
            index_chapters.embed_entries(
                ctx.workspace, book_id=book_id, progress=ctx.progress, embedder=embedder
            )
        except QuotaSpent:
            if ctx.resumes_after_parking:
                raise
            ctx.warn(join_message(_GAP, "The embedder's daily quota is spent."))
        except (ProviderError, Conflict, NotFound) as error:
            ctx.warn(join_message(_GAP, error))
