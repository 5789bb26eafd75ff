"""Finding the passages that bear on a question, among the chapters that its reader has read.

Story memory holds the locked text, which may be newer than the published one. So the passages
are cut here, and memory's vectors are used only for identical passages.
"""

import logging
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from sqlmodel import col, select

from agents.vega import Citation, strip_question_filler
from inkreel.errors import InkreelError
from inkreel.providers.context import ProviderContext
from inkreel.providers.protocols import Floats
from inkreel.providers.registry import embedder_for
from inkreel.text.keywords import keywords, query_keywords
from inkreel.text.markup import Span, plain
from inkreel.text.passages import passage_spans
from inkreel.text.ranking import EntryPosition, Numbers, Postings, Ranker
from models.index.vectors import distances_in_book, require_space
from models.queries.publishing import PublishedChapter, text_of
from models.tables import EntryKind, MemoryEntry
from models.workspace import Workspace
from operations.providers.context import embedder_of, provider_context_for, with_deadline
from operations.providers.embedders import checked_vectors
from operations.providers.metering import VISITORS, Purpose

log = logging.getLogger(__name__)


class _Passage(NamedTuple):
    span: Span
    text: str
    keywords: list[str]


def passages_for(
    workspace: Workspace,
    read: Sequence[PublishedChapter],
    question: str,
    limit: int,
    seconds: float,
) -> list[Citation]:
    """Return the best passages. If the embedder takes over `seconds`, keywords alone find them."""
    with workspace.db.read() as session:
        found = [
            (p, passage) for p in read for passage in _split(text_of(session, p), p.book.language)
        ]
    if not found:
        return []
    topic, phrases = strip_question_filler(question), []
    for language in {published.book.language for published in read}:
        words = dict.fromkeys(query_keywords(topic, language))
        phrases.append([_postings(found, word) for word in words])
    ranker = Ranker(
        [EntryPosition(p.chapter.id, passage.span, len(passage.text)) for p, passage in found]
    )
    distances = _distances(workspace, found, question, seconds)
    best = (found[i] for i in ranker.best(phrases, distances, limit))
    return [Citation(p.book.slug, p.book.title, p.number, passage.text) for p, passage in best]


@lru_cache(maxsize=512)
def _split(text: str, language: str) -> list[_Passage]:
    plains = ((span, plain(span.of(text))) for span in passage_spans(text, language))
    return [_Passage(span, words, keywords(words, language)) for span, words in plains]


def _postings(found: Sequence[tuple[PublishedChapter, _Passage]], keyword: str) -> Postings:
    uses = [
        (index, place)
        for index, (_, passage) in enumerate(found)
        if keyword in passage.keywords
        for place, word in enumerate(passage.keywords)
        if word == keyword
    ]
    return Postings(*np.array(uses, np.int64).reshape(-1, 2).T)


def _distances(
    workspace: Workspace,
    found: Sequence[tuple[PublishedChapter, _Passage]],
    question: str,
    seconds: float,
) -> Numbers:
    def embed(context: ProviderContext) -> Floats:
        embedder = embedder_for(workspace.settings.embedder, context)
        return checked_vectors(embedder, [question], as_queries=True)

    distances = np.full(len(found), np.nan)
    places: dict[object, int] = {
        (p.version_id, *passage.span): index for index, (p, passage) in enumerate(found)
    }
    entry = MemoryEntry
    entries = select(entry.id, entry.version_id, entry.start, entry.end).where(
        col(entry.version_id).in_({published.version_id for published, _ in found}),
        entry.kind == EntryKind.PASSAGE,
        col(entry.embedded),
    )
    try:
        embedder = embedder_of(workspace, VISITORS)
        with workspace.db.read() as session:
            rows = session.exec(entries).all() if require_space(session, embedder) else []
        if not (indices := {row[0]: places[row[1:]] for row in rows if row[1:] in places}):
            return distances
        context = provider_context_for(workspace, Purpose(VISITORS))
        (vector,) = with_deadline(seconds, context, embed)
        with workspace.db.read() as session:
            for book_id in {published.book.id for published, _ in found}:
                ids = [id_ for id_, index in indices.items() if found[index][0].book.id == book_id]
                for id_, distance in distances_in_book(session, vector, book_id, ids):
                    distances[indices[id_]] = distance
    except InkreelError as error:
        log.warning("A visitor's question was looked up by keywords alone. %s", error)
    return distances
