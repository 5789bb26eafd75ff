"""The steps that add a locked chapter to story memory."""

from inkreel.errors import Conflict, NotFound, ProviderError, QuotaSpent
from inkreel.providers.registry import embedder_for
from operations.canon.vectors import embed_entities_for
from operations.memory import index_chapters
from operations.memory.embed import follow_languages
from operations.memory.gaps import books_named
from operations.providers.embedder_choice import embedder_in_use
from operations.runs.context import Job
from tasks.policy import step

_GAP = (
    "The lock stands, but its text is searched by keywords alone until `inkreel embed` fills "
    "the gap. {}"
)


@step
def find_gaps(job: Job) -> list[int]:
    with job.workspace.db.read() as session:
        return index_chapters.chapters_with_gaps(job.workspace, session, job.book_id)


@step
def cut_passages(job: Job, chapter_ids: list[int]) -> None:
    with job.step("passages"):
        for done, chapter_id in enumerate(chapter_ids):
            job.progress(done, len(chapter_ids))
            index_chapters.cut_passages(job.workspace, chapter_id)


@step
def choose_style_examples(job: Job, chapter_ids: list[int]) -> None:
    with job.step("style"):
        for done, chapter_id in enumerate(chapter_ids):
            job.progress(done, len(chapter_ids))
            index_chapters.choose_style_examples(job.workspace, chapter_id)


@step
def embed(job: Job, book_id: int) -> None:
    with job.step("embed"):
        try:
            if follow_languages(job.workspace, job.progress):
                job.note("Story memory was embedded again, for a book that is not in English.")
                with job.workspace.db.read() as session:
                    books = books_named(session, None)
                for book in books:
                    embed_entities_for(job, book.id)
            embedder = embedder_for(embedder_in_use(job.workspace), job.hookup)
            index_chapters.embed_entries(
                job.workspace, book_id=book_id, progress=job.progress, embedder=embedder
            )
        except QuotaSpent:
            if job.run.on_stack:
                raise
            job.warn(_GAP.format("The embedder's daily quota is spent."))
        except (ProviderError, Conflict, NotFound) as error:
            job.warn(_GAP.format(error))
