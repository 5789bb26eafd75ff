"""What Arthur's work will cost, worked out without calling anybody."""

from collections.abc import Iterable

from sqlmodel import Session

from agents.arthur.design import CHAPTERS_AT_ONCE, CONCEPT_TOKENS, TOKENS_A_PLAN
from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.text.tokens import estimate_tokens
from models.tables import Book, ChapterVersion
from models.workspace import Workspace
from operations.providers.estimates import Estimate, estimate_of, question_usage
from operations.runs.llm import setting_for
from operations.writing.chapter_analysis import AnalysisScope, unread

_READINGS = 3
_TOKENS_A_READING = 500
_TOKENS_A_STRETCH = 1200
_USUAL_SHARE_OF_BUDGET = 0.6


def estimate_questions(
    workspace: Workspace, what: str, role: LlmRole, book_id: int | None, *tokens_and_calls: int
) -> Estimate:
    if not (setting := setting_for(workspace, role, book_id)):
        return Estimate()
    return estimate_of(workspace, what, role, setting, question_usage(*tokens_and_calls))


def estimate_reading(workspace: Workspace, book_id: int, texts: Iterable[str]) -> Estimate:
    sizes = list(map(estimate_tokens, texts))
    calls = _READINGS * len(sizes)
    tokens = _READINGS * sum(sizes), _TOKENS_A_READING * calls
    return estimate_questions(workspace, "reading", LlmRole.LOGIC, book_id, *tokens, calls)


def estimate_claims(workspace: Workspace, book_id: int, texts: Iterable[str]) -> Estimate:
    sizes = list(map(estimate_tokens, texts))
    calls = sum(-(-size // _TOKENS_A_STRETCH) for size in sizes)
    usage = sum(sizes), _TOKENS_A_READING * calls, calls
    return estimate_questions(workspace, "reading", LlmRole.LOGIC, book_id, *usage)


def estimate_study(workspace: Workspace, session: Session, shelf: AnalysisScope) -> Estimate:
    texts = (session.get_one(ChapterVersion, t.version_id).text for t in unread(session, shelf))
    return estimate_reading(workspace, shelf.book_id, texts)


def estimate_drafts(workspace: Workspace, book: Book, chapters: int, calls: int = 1) -> Estimate:
    """Reckon with one revision of each. `calls` is how many it takes to draft one."""
    prose = round(book.chapter_words * (1.4 if book.language == "en" else 2.6))
    prompt = round(workspace.settings.prompt_tokens * _USUAL_SHARE_OF_BUDGET)
    writing = (calls + 1) * prompt + prose, round(1.3 * prose), calls + 1
    judging = 4 * prose, 2500, calls + 5  # the draft's claims are read too
    return sum(
        (
            estimate_questions(workspace, what, role, book.id, *(chapters * n for n in usage))
            for what, role, usage in (
                ("writing", LlmRole.WRITER, writing),
                ("judging", LlmRole.LOGIC, judging),
            )
        ),
        Estimate(),
    )


def estimate_design(
    workspace: Workspace, book_id: int | None, concepts: int, plans: int
) -> Estimate:
    calls = concepts + -(-plans // CHAPTERS_AT_ONCE)
    written = (concepts * CONCEPT_TOKENS + plans * TOKENS_A_PLAN) // 2
    read = calls * round(workspace.settings.prompt_tokens * _USUAL_SHARE_OF_BUDGET / 2)
    return estimate_questions(workspace, "design", LlmRole.WRITER, book_id, read, written, calls)
