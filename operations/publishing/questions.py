"""Visitors' questions. Vega is shown only what the asker has read, and is given no tool."""

import time
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import Any

from sqlmodel import col, func, select

from agents.base import NewNotification
from agents.vega import Answer, Citation, Vega, gist
from inkreel.assets import key_of
from inkreel.editions.shop_labels import shop_words
from inkreel.errors import CapReached, InkreelError, InvalidInput, NotAllowed
from inkreel.providers.context import ProviderContext
from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.text.keywords import keywords, query_keywords
from models.queries.publishing import PublishedChapter
from models.tables import Book, Chapter, Message, ReadCount, Series, VisitorQuestion
from models.tables.columns import now
from models.workspace import Workspace
from operations.access.rate_limits import RateLimit
from operations.access.visitors import Visitor, public_side
from operations.providers.context import provider_context_for
from operations.providers.language_models import model_for
from operations.providers.metering import VISITORS, Purpose
from operations.publishing.deadline import within
from operations.runs.llm import setting_for
from operations.runs.messages import add_message, message_of, messages_in, turns_of
from operations.runs.notifications import file_news
from operations.wiki.pages import Wiki, public_wiki
from operations.wiki.reader_progress import ReaderProgress, published_series, reached

LONGEST_QUESTION = 400
PATIENCE_SECONDS = 20
_PASSAGES, _REMEMBERED_MESSAGES = 6, 4
_CONVERSATIONS_KEPT = timedelta(days=1)
_ADDRESSES_AT_ONCE = 25


@dataclass(frozen=True)
class Reads:
    book: str
    chapter: int
    reads: int


def ask_vega(asker: Workspace, reach: ReaderProgress, question: str) -> Answer:
    """The owner gets the answer that a visitor would, and is neither counted nor limited."""
    from operations.publishing.passages import passages_for

    workspace, end = public_side(asker), time.monotonic() + PATIENCE_SECONDS
    with workspace.db.write() as session:
        series, published = published_series(session, reach.series)
        read, language = reached(published, reach), published[0].book.language
        question = " ".join(question.encode(errors="replace").decode().split())
        if not any(map(str.isalnum, question)) or len(question) > LONGEST_QUESTION:
            raise InvalidInput(shop_words(language).too_long.format(LONGEST_QUESTION))
        each = workspace.settings.visitor_questions_an_hour
        limit = RateLimit("question", timedelta(hours=1), each, each * _ADDRESSES_AT_ONCE)
        if isinstance(asker, Visitor) and not limit.take(
            session, workspace.settings, asker.address
        ):
            raise NotAllowed(shop_words(language).too_many)
        stale = select(Message).where(
            col(Message.scope).startswith("session:"),
            col(Message.created_at) < now() - _CONVERSATIONS_KEPT,
        )
        for old in session.exec(stale):
            session.delete(old)
        scope = _scope(asker, reach, read)
        memory = messages_in(session, Vega.name, scope)[-_REMEMBERED_MESSAGES:]
    sources = passages_for(workspace, read, question, _PASSAGES, PATIENCE_SECONDS / 2)
    if not read:
        answer = Vega(None).before_any_reading(language)
    else:
        answer = _answer(workspace, question, sources, memory, reach, read[-1].book, end)
    with workspace.db.write() as session:
        add_message(session, Message(agent=Vega.name, scope=scope, role="user", text=question))
        add_message(session, message_of(answer, scope))
        if read and isinstance(asker, Visitor):
            where = f"{read[-1].book.title}, chapter {read[-1].number}"
            asked: Any = {"text": question, "reached": where, "is_answered": bool(answer.sources)}
            session.add(VisitorQuestion(series_id=series.id, **asked))
    return answer


def conversation_with_vega(asker: Workspace, reach: ReaderProgress) -> list[Message]:
    with public_side(asker).db.read() as session:
        read = reached(published_series(session, reach.series)[1], reach)
        return messages_in(session, Vega.name, _scope(asker, reach, read))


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
    reach: ReaderProgress,
    book: Book,
    end: float,
) -> Answer:
    """Why the model is out is the owner's to know. The visitor is told only that it is."""

    def quote(*, is_stopgap: bool) -> Answer:
        entries = _entries(public_wiki(workspace, reach), question)
        return Vega(None).quote(
            question, sources, book.language, entries=entries, is_stopgap=is_stopgap
        )

    def explain(setting: str, context: ProviderContext) -> Answer:
        model = model_for(workspace, LlmRole.LOGIC, setting, context)
        return Vega(model, turns_of(memory)).answer(question, sources, book.language)

    try:
        if not sources or not (setting := setting_for(workspace, LlmRole.LOGIC, book.id)):
            return quote(is_stopgap=False)
        context = provider_context_for(workspace, Purpose(VISITORS, book.id))
        return within(max(end - time.monotonic(), 1), context, partial(explain, setting))
    except InkreelError as error:
        kind = "capped" if isinstance(error, CapReached) else "failed"
        reason = workspace.settings.without_secrets(str(error))
        news = NewNotification(
            f"{kind}:{now().date()}", f"Visitors get passages instead of answers. {reason}"
        )
        file_news(workspace, Vega.name, [news])
        return quote(is_stopgap=True)


def _entries(wiki: Wiki, question: str) -> list[Citation]:
    """Return the entries, told in a chapter, of the pages that the question names."""
    asked, found = set(query_keywords(gist(question), wiki.language)), []
    for page in wiki.pages:
        if asked.isdisjoint(keywords(page.title, wiki.language)):
            continue
        texts = wiki.linked(page, [entry.text for entry in page.entries])
        for entry, stretches in zip(page.entries, texts, strict=True):
            if entry.book and entry.chapter:
                said = [f"{page.title} ·", "".join(stretch.text for stretch in stretches)]
                text = " ".join(said + [f"“{entry.quote}”"] * bool(entry.quote))
                found.append(Citation(entry.book, entry.book_title, entry.chapter, text))
    return found


def _scope(asker: Workspace, reach: ReaderProgress, read: list[PublishedChapter]) -> str:
    """A conversation belongs to one set of chapters, so that nothing carries over to a smaller."""
    visit = asker.session_id if isinstance(asker, Visitor) else "the owner, trying it"
    return f"session:{key_of(visit, reach.series, [p.version_id for p in read])}"
