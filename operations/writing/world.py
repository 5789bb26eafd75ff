"""Summing up a book in its series' world document, from its summaries and no secret."""

from sqlmodel import Session, select

from agents.arthur.chapter_analysis import sum_up_book
from inkreel.assets import key_of
from inkreel.errors import Conflict, InvalidInput, ProviderError
from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.text.sections import as_one_section
from inkreel.text.tokens import first_that_fit
from models.queries.books import chapters_of, find_book
from models.queries.canon import put_section, sections_of
from models.queries.plans import written_chapters
from models.queries.series import books_before, find_series
from models.tables import Book, Document, RunKind, Section, Series
from models.workspace import Workspace
from operations.canon.document_files import refresh_files
from operations.canon.prompt_context import world_before
from operations.providers.estimates import question_usage
from operations.runs.context import RunContext
from operations.runs.llm import cached_model, required_llm_setting
from operations.runs.queue import get_run, queue_and_start
from operations.runs.runner import Runner
from operations.writing.chapter_analysis import AnalysisScope
from operations.writing.estimates import estimate_calls, estimate_catch_up
from operations.writing.queue import queue_for_arthur, require_adopted

_EARLIER_TOKENS = 3000


def books_to_sum_up(session: Session, book: Book, *, with_unfinished: bool = False) -> list[Book]:
    """Return the books so far whose section is missing, or stale and not edited by the owner."""
    due = []
    for one in (*books_before(session, book), book):
        summaries, section = _summaries(session, one), _section(session, one)
        if not summaries or not (with_unfinished or _is_finished(session, one)):
            continue
        if not section or (section.source != key_of(summaries) and _is_arthurs(session, section)):
            due.append(one)
    return due


def add_to_world(ctx: RunContext, book: Book) -> None:
    workspace = ctx.workspace
    ctx.chapter = None
    refresh_files(workspace, book.series_id)
    with ctx.step("world"):
        with workspace.db.read() as session:
            series, summaries = session.get_one(Series, book.series_id), _summaries(session, book)
            earlier = first_that_fit(world_before(session, series, book.position), _EARLIER_TOKENS)
        if not summaries:
            raise ProviderError(*get_run(workspace, ctx.run.id).warnings)
        model = cached_model(ctx, LlmRole.LOGIC)
        text = as_one_section(sum_up_book(model, summaries, book.language, "\n\n".join(earlier)))
        with workspace.db.write() as session:
            new = Section(document=Document.WORLD, book_id=book.id, series_id=series.id)
            section = _section(session, book) or new
            section.series_id, section.source = series.id, key_of(summaries)
            put_section(session, section, f"{book.position}. {book.title}", text, by="arthur")
    for edit in refresh_files(workspace, book.series_id):
        ctx.warn(f"{edit.path.name} has an edit of yours, so it is not rewritten. Import the edit.")


def _summaries(session: Session, book: Book) -> list[str]:
    analyses = (written.analysis for written in written_chapters(session, book))
    return [analysis.summary for analysis in analyses if analysis and analysis.summary]


def _section(session: Session, book: Book) -> Section | None:
    return session.exec(select(Section).filter_by(book_id=book.id)).first()


def _is_arthurs(session: Session, section: Section) -> bool:
    sections = sections_of(session, session.get_one(Series, section.series_id), Document.WORLD)
    return any(s.section.id == section.id and s.edit.by == "arthur" for s in sections)


def _is_finished(session: Session, book: Book) -> bool:
    """Say whether the last chapter is locked, and every locked one has its summary."""
    analyses = (
        written.analysis for written in written_chapters(session, book) if written.is_locked
    )
    is_last_locked = bool(chapters_of(session, book)[-1].locked_version)
    return is_last_locked and all(analysis and analysis.summary for analysis in analyses)


def start_summing_up(workspace: Workspace, runner: Runner, series_slug: str, slug: str) -> int:
    """Start a run that adds the book to the world document, or replaces its section."""
    with workspace.db.read() as session:
        book, series = find_book(session, slug), find_series(session, series_slug)
        if book.series_id != series.id:
            raise InvalidInput(f"“{book.title}” is not in the series “{series.title}”.")
        required_llm_setting(workspace, LlmRole.LOGIC, book.id)
        require_adopted(book)
        if not (chapters := len(written_chapters(session, book))):
            raise Conflict(f"No chapter of “{book.title}” is written yet.")
        cost = estimate_catch_up(workspace, session, AnalysisScope(book.id, with_drafts=True))
    usage = question_usage(200 * chapters, 1000)
    cost += estimate_calls(workspace, "reading", LlmRole.LOGIC, book.id, usage)
    with queue_and_start(workspace, runner) as queue:
        run = queue_for_arthur(queue, RunKind.WORLD, book.id, cost)
    return run.id
