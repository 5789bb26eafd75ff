"""The steps that hold new text against the canon."""

from inkreel.errors import ProviderError, QuotaSpent
from inkreel.providers.llm.model_ranking import Role
from models.queries.plans import books_before
from models.tables import Book
from operations.canon import extraction
from operations.canon.findings import list_findings
from operations.canon.vectors import embed_entities_for
from operations.runs.context import Job
from operations.runs.llm import setting_for
from operations.workflows import continuity_check
from tasks.policy import step

read_for_plot = step(continuity_check.read_for_plot)
embed_entities = step(embed_entities_for)


@step
def read_claims(job: Job, book: Book, *, with_drafts: bool) -> None:
    with job.holding(f"series-{book.series_id}"):
        with job.workspace.db.read() as session:
            chapters = extraction.unread_chapters(session, book, with_drafts=with_drafts)
        if chapters:
            extraction.read_claims(job, book, chapters)
        extraction.judge_doubtful(job, book)


def hold_against_canon(job: Job, *, with_drafts: bool) -> None:
    """Neither a finding nor a model that is down holds up the draft or the lock."""
    with job.workspace.db.read() as session:
        book = session.get_one(Book, job.book_id)
        shelf = [one for one in (*books_before(session, book), book) if one.is_arthurs]
    try:
        for one in shelf if setting_for(job.workspace, Role.LOGIC, book.id) else []:
            read_claims(job, one, with_drafts=with_drafts and one is book)
    except QuotaSpent:
        if job.run.on_stack:
            raise
        job.warn("The text could not be checked against the canon: the daily quota is spent.")
    except ProviderError as error:
        job.warn(f"The text could not be checked against the canon. {error}")
    if count := len(list_findings(job.workspace, book.slug)):
        job.note(f"Open findings: {count}. `inkreel findings {book.slug}` shows them.")
