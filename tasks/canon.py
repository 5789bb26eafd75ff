"""The steps that hold new text against the canon."""

from inkreel.errors import ProviderError, QuotaSpent
from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.remedies import Remedy, join_message
from models.queries.plans import books_before
from models.tables import Book
from operations.canon import extraction
from operations.canon.findings import list_findings
from operations.canon.vectors import embed_entities_for
from operations.runs.context import RunContext
from operations.runs.llm import setting_for
from operations.workflows import continuity_check
from tasks.policy import step

read_for_plot = step(continuity_check.read_for_plot)
embed_entities = step(embed_entities_for)


@step
def read_claims(ctx: RunContext, book: Book, *, with_drafts: bool) -> None:
    with ctx.holding(f"series-{book.series_id}"):
        with ctx.workspace.db.read() as session:
            chapters = extraction.unread_chapters(session, book, with_drafts=with_drafts)
        if chapters:
            extraction.read_claims(ctx, book, chapters)
        extraction.judge_doubtful(ctx, book)


def hold_against_canon(ctx: RunContext, *, with_drafts: bool) -> None:
    """Neither a finding nor a model that is down holds up the draft or the lock."""
    with ctx.workspace.db.read() as session:
        book = session.get_one(Book, ctx.book_id)
        shelf = [one for one in (*books_before(session, book), book) if one.is_arthurs]
    try:
        for one in shelf if setting_for(ctx.workspace, LlmRole.LOGIC, book.id) else []:
            read_claims(ctx, one, with_drafts=with_drafts and one is book)
    except QuotaSpent:
        if ctx.run.on_stack:
            raise
        ctx.warn("The text could not be checked against the canon: the daily quota is spent.")
    except ProviderError as error:
        ctx.warn(join_message("The text could not be checked against the canon.", error))
    if count := len(list_findings(ctx.workspace, book.slug)):
        ctx.note(join_message(f"Open findings: {count}.", Remedy.SHOW_FINDINGS(book=book.slug)))
