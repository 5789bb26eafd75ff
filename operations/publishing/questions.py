"""Visitors' questions. Vega is shown only what the asker has read, and is given no tool."""

import time
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import Any

from sqlmodel import col, func, select

from agents.base import NewNotification
from agents.vega import Answer, Citation, Vega, strip_question_filler
from inkreel.assets import key_of
from inkreel.editions.shop_labels import shop_labels_for
from inkreel.errors import CapReached, InkreelError, InvalidInput, NotAllowed
from inkreel.providers.context import ProviderContext
from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.remedies import join_message
from inkreel.text.keywords import keywords, query_keywords
from models.queries.publishing import PublishedChapter
from models.tables import Book, Chapter, Message, ReadCount, Series, VisitorQuestion
from models.tables.columns import now
from models.workspace import Workspace
from operations.access.rate_limits import RateLimit
from operations.access.visitors import Visitor, public_side
from operations.messaging.messages import add_message, message_of, messages_in, turns_of
from operations.messaging.notifications import add_notifications
from operations.providers.context import provider_context_for, with_deadline
from operations.providers.language_models import model_for
from operations.providers.metering import VISITORS, Purpose
from operations.runs.llm import llm_setting_for
from operations.wiki.pages import Wiki, public_wiki
from operations.wiki.reader_progress import ReaderProgress, chapters_read, published_series

MAX_QUESTION_CHARACTERS = 400
ANSWER_TIMEOUT_SECONDS = 20
_PASSAGES, _REMEMBERED_MESSAGES = 6, 4
_CONVERSATIONS_KEPT = timedelta(days=1)
_ADDRESSES_AT_ONCE = 25


@dataclass(frozen=True)
class Reads:
    book: str
    chapter: int
    reads: int


def ask_vega(asker: Workspace, progress: ReaderProgress, question: str) -> Answer:
    """Answer a question. The owner gets a visitor's answer, but is neither counted nor limited."""
    from operations.publishing.passages import passages_for

    workspace, end = public_side(asker), time.monotonic() + ANSWER_TIMEOUT_SECONDS
    with workspace.db.write() as session:
        series, published = published_series(session, progress.series)
        read, language = chapters_read(published, progress), published[0].book.language
        question = " ".join(question.encode(errors="replace").decode().split())
        if not any(map(str.isalnum, question)) or len(question) > MAX_QUESTION_CHARACTERS:
            raise InvalidInput(shop_labels_for(language).too_long.format(MAX_QUESTION_CHARACTERS))
        settings = workspace.settings
        hourly = settings.visitor_questions_an_hour
        limit = RateLimit("question", timedelta(hours=1), hourly, hourly * _ADDRESSES_AT_ONCE)
        if isinstance(asker, Visitor) and not limit.take(session, settings, asker.address):
            raise NotAllowed(shop_labels_for(language).too_many)
        is_old = col(Message.created_at) < now() - _CONVERSATIONS_KEPT
        of_visitors = select(Message).where(col(Message.scope).startswith("session:"))
        for old in session.exec(of_visitors.where(is_old)):
            session.delete(old)
        scope = _scope(asker, progress, read)
        memory = messages_in(session, Vega.name, scope)[-_REMEMBERED_MESSAGES:]
    sources = passages_for(workspace, read, question, _PASSAGES, ANSWER_TIMEOUT_SECONDS / 2)
    if not read:
        answer = Vega(None).before_any_reading(language)
    else:
        answer = _answer(workspace, question, sources, memory, progress, read[-1].book, end)
    with workspace.db.write() as session:
        add_message(session, Message(agent=Vega.name, scope=scope, role="user", text=question))
        add_message(session, message_of(answer, scope))
        if read and isinstance(asker, Visitor):
            where = f"{read[-1].book.title}, chapter {read[-1].number}"
            asked: Any = {"text": question, "reached": where, "is_answered": bool(answer.sources)}
            session.add(VisitorQuestion(series_id=series.id, **asked))
    return answer


def conversation_with_vega(asker: Workspace, progress: ReaderProgress) -> list[Message]:
    with public_side(asker).db.read() as session:
        read = chapters_read(published_series(session, progress.series)[1], progress)
        return messages_in(session, Vega.name, _scope(asker, progress, read))


def questions_asked(workspace: Workspace, limit: int = 500) -> list[tuple[VisitorQuestion, Series]]:
    """Return the newest first."""
    asked = select(VisitorQuestion, Series).join(Series).order_by(col(VisitorQuestion.id).desc())
    with workspace.db.read() as session:
        return list(session.exec(asked.limit(limit)))


def reads_since(workspace: Workspace, day: date = date.min) -> list[Reads]:
    """Return the most read first."""
    total = func.sum(ReadCount.reads)
    counts = select(Book.title, Chapter.number, total).select_from(ReadCount).join(Chapter)
    counts = counts.join(Book).where(ReadCount.day >= day).group_by(col(Chapter.id))
    with workspace.db.read() as session:
        rows = session.exec(counts.order_by(total.desc(), col(Chapter.number)))
        return [Reads(title, number or 0, reads) for title, number, reads in rows]


def _answer(
    workspace: Workspace,
    question: str,
    sources: list[Citation],
    memory: list[Message],
    progress: ReaderProgress,
    book: Book,
    end: float,
) -> Answer:
    """Ask the model, or else quote passages. Only the owner is told why a model failed."""

    def quote(*, is_stopgap: bool) -> Answer:
        entries = _entries(public_wiki(workspace, progress), question)
        return Vega(None).quote(
            question, sources, book.language, entries=entries, is_stopgap=is_stopgap
        )

    def explain(setting: str, context: ProviderContext) -> Answer:
        model = model_for(workspace, LlmRole.LOGIC, setting, context)
        return Vega(model, turns_of(memory)).answer(question, sources, book.language)

    try:
        if not sources or not (setting := llm_setting_for(workspace, LlmRole.LOGIC, book.id)):
            return quote(is_stopgap=False)
        context = provider_context_for(workspace, Purpose(VISITORS, book.id))
        return with_deadline(max(end - time.monotonic(), 1), context, partial(explain, setting))
    except InkreelError as error:
        kind = "capped" if isinstance(error, CapReached) else "failed"
        reason = workspace.settings.without_secrets(str(error))
        text = join_message("Visitors get passages instead of answers.", reason)
        add_notifications(workspace, Vega.name, [NewNotification(f"{kind}:{now().date()}", text)])
        return quote(is_stopgap=True)


def _entries(wiki: Wiki, question: str) -> list[Citation]:
    """Return the entries, told in a chapter, of the pages that the question names."""
    asked, found = set(query_keywords(strip_question_filler(question), wiki.language)), []
    for page in wiki.pages:
        if asked.isdisjoint(keywords(page.title, wiki.language)):
            continue
        texts = wiki.linked(page, [entry.text for entry in page.entries])
        for entry, parts in zip(page.entries, texts, strict=True):
            if entry.book and entry.chapter:
                text = f"{page.title} · " + "".join(part.text for part in parts)
                text += f" “{entry.quote}”" if entry.quote else ""
                found.append(Citation(entry.book, entry.book_title, entry.chapter, text))
    return found


def _scope(asker: Workspace, progress: ReaderProgress, read: list[PublishedChapter]) -> str:
    """Name the conversation by the chapters read, so that going back a chapter spoils nothing."""
    visit = asker.session_id if isinstance(asker, Visitor) else "the owner, trying it"
    return f"session:{key_of(visit, progress.series, [p.version_id for p in read])}"
