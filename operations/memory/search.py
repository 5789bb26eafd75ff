"""Searching story memory by keywords and by meaning at once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from sqlmodel import Session

from inkreel.errors import Conflict, InvalidInput, ProviderError
from inkreel.providers.protocols import Embedder, Floats
from inkreel.remedies import Remedy, join_message
from inkreel.text.keywords import query_keywords
from inkreel.text.markup import Span
from inkreel.text.ranking import EntryPosition, Numbers, Postings, Ranker
from models.index.keywords import occurrences
from models.index.vectors import distances_in_book, packed, require_space, require_width
from models.tables import Book, EntryKind, MemoryEntry
from models.workspace import Workspace
from operations.memory.gaps import gap_of
from operations.memory.scope import Candidate, Scope, books_in, candidates_in
from operations.providers.context import embedder_of
from operations.providers.embedders import cached_vectors, checked_vectors

QueryVectors = tuple[dict[str, Floats], list[str]]
"""Vectors by query, or a warning that says why there are none."""

_EVERYWHERE = Scope()
_MAX_QUERY_CHARACTERS = 4000
# A query counts as nonsense if it is this much nearer to random letters than to any entry.
_NOISE = ("zxqvk", "jjfkdl wprtq", "xyzzq", "mnbvcx", "glorpt frazzn", "aoeuiy")
_MUCH_NEARER = 0.7


@dataclass(frozen=True)
class Hit:
    id: int
    book: str
    chapter: int
    kind: EntryKind
    text: str
    distance: float | None
    """The cosine distance from the query; None if keywords alone found it, for want of a vector."""


@dataclass(frozen=True)
class Answers:
    hits: list[list[Hit]]
    """For each query, the best first."""
    warnings: list[str]
    """What kept the search from being complete. Show them."""


def search(
    workspace: Workspace,
    queries: Sequence[str],
    scope: Scope = _EVERYWHERE,
    *,
    limit: int = 3,
    max_distance: float | None = None,
    embedded: QueryVectors | None = None,
) -> Answers:
    """Answer all the queries from one view of the memory, with one call to the embedder."""
    assert not isinstance(queries, str)
    if limit < 1:
        raise InvalidInput(Remedy.RAISE_LIMIT(limit=limit))
    if max_distance is not None and not max_distance >= 0:
        raise InvalidInput(f"Cosine distances lie from 0 to 2, so none is within {max_distance}.")
    queries = [_clean_query(query) for query in queries]
    embedder = embedder_of(workspace, "search")
    vectors, warnings = embedded or _embed_queries(workspace, embedder, scope, queries)
    warnings = list(warnings)
    with workspace.db.read() as session:
        if vectors:
            require_space(session, embedder)  # it may have been replaced meanwhile
        books = books_in(session, scope)
        warnings += [gap.message for book in books if (gap := gap_of(session, book))]
        candidates = [found for book in books for found in candidates_in(session, scope, book)]
        if not candidates:
            return Answers([[] for _ in queries], warnings)
        finder = _Finder(session, books, candidates)
        limit = min(limit, len(candidates))
        hits = [finder.find(query, vectors.get(query), limit, max_distance) for query in queries]
        # With no word to go by, the first hit is the nearest.
        nearest = {
            query: own[0].distance or 0
            for query, own in zip(queries, hits, strict=True)
            if own and not finder.has_any_word_of(query)
        }
    if nearest and max_distance is None and embedded is None:
        try:
            nonsense = _nonsense_among(workspace, embedder, vectors, nearest)
        except ProviderError as error:
            warnings.append(join_message("These may be unrelated to the query.", error))
            return Answers(hits, warnings)
        hits = [[] if query in nonsense else own for query, own in zip(queries, hits, strict=True)]
    return Answers(hits, warnings)


def embed_once(workspace: Workspace, embedder: Embedder, scope: Scope, query: str) -> QueryVectors:
    """Embed a query for several searches, and keep its vector for the next time."""
    return _embed_queries(workspace, embedder, scope, [_clean_query(query)], keep=True)


def _clean_query(query: str) -> str:
    """Collapse spaces, and replace the lone surrogates that a terminal can hand over."""
    query = query.encode(errors="replace").decode()
    return " ".join(query.split())[:_MAX_QUERY_CHARACTERS]


def _embed_queries(
    workspace: Workspace,
    embedder: Embedder,
    scope: Scope,
    queries: list[str],
    *,
    keep: bool = False,
) -> QueryVectors:
    with_words = [query for query in dict.fromkeys(queries) if any(map(str.isalnum, query))]
    try:
        with workspace.db.read() as session:
            if not (books_in(session, scope) and require_space(session, embedder) and with_words):
                return {}, []
        if keep:
            vectors = cached_vectors(embedder, with_words, workspace.assets, as_queries=True)
        else:
            vectors = list(checked_vectors(embedder, with_words, as_queries=True))
        with workspace.db.read() as session:
            require_width(session, embedder, packed(vectors[0]))
    except (Conflict, ProviderError) as error:
        return {}, [join_message("Searched by keywords alone.", error)]
    return dict(zip(with_words, vectors, strict=True)), []


def _nonsense_among(
    workspace: Workspace, embedder: Embedder, vectors: dict[str, Floats], nearest: dict[str, float]
) -> set[str]:
    """Return the queries that are more like random letters than like any entry.

    Every vector has a nearest entry, and no distance means "unrelated" for all embedders.
    """
    noise = np.array(cached_vectors(embedder, _NOISE, workspace.assets, as_queries=True))
    noise /= np.linalg.norm(noise, axis=1, keepdims=True)
    found = set()
    for query, to_entry in nearest.items():
        to_noise = 1 - noise @ vectors[query] / np.linalg.norm(vectors[query])
        if to_noise.mean() < to_entry or to_noise.min() < _MUCH_NEARER * to_entry:
            found.add(query)
    return found


class _Finder:
    def __init__(self, session: Session, books: list[Book], candidates: list[Candidate]) -> None:
        self._session, self._candidates = session, candidates
        self._slugs = {book.id: book.slug for book in books}
        self._indices = {candidate.id: index for index, candidate in enumerate(candidates)}
        self._ids_by_book: dict[int, list[int]] = defaultdict(list)
        self._books_by_language: dict[str, set[int]] = defaultdict(set)
        for candidate in candidates:
            self._ids_by_book[candidate.book_id].append(candidate.id)
            self._books_by_language[candidate.language].add(candidate.book_id)
        self._ranker = Ranker([_position(candidate) for candidate in candidates])
        self._postings = cache(self._read_postings)
        self._entry = cache(partial(session.get_one, MemoryEntry))

    def find(
        self, query: str, vector: "Floats | None", limit: int, max_distance: float | None
    ) -> list[Hit]:
        distances = self._distances(vector)
        best = self._ranker.best(self._phrases(query), distances, limit, max_distance)
        return [self._hit(self._candidates[index], float(distances[index])) for index in best]

    def has_any_word_of(self, query: str) -> bool:
        return any(len(postings.entries) for phrase in self._phrases(query) for postings in phrase)

    def _phrases(self, query: str) -> list[list[Postings]]:
        return [
            [
                self._postings(word, language)
                for word in dict.fromkeys(query_keywords(query, language))
            ]
            for language in self._books_by_language
        ]

    def _read_postings(self, keyword: str, language: str) -> Postings:
        postings = [
            (index, word)
            for id_, word in occurrences(self._session, keyword, self._books_by_language[language])
            if (index := self._indices.get(id_)) is not None
            and self._candidates[index].language == language
        ]
        return Postings(*np.array(postings, np.int64).reshape(-1, 2).T)

    def _distances(self, vector: "Floats | None") -> Numbers:
        distances = np.full(len(self._candidates), np.nan)
        if vector is not None:
            for book_id, ids in self._ids_by_book.items():
                rows = distances_in_book(self._session, vector, book_id, ids)
                distances[[self._indices[row[0]] for row in rows]] = [row[1] for row in rows]
        return distances.round(6).clip(0, 2)  # an entry's own text is at 0, not a rounding error

    def _hit(self, candidate: Candidate, distance: float) -> Hit:
        entry, book = self._entry(candidate.id), self._slugs[candidate.book_id]
        known = None if np.isnan(distance) else distance
        return Hit(candidate.id, book, candidate.chapter, entry.kind, entry.text, known)


def _position(candidate: Candidate) -> EntryPosition:
    start, end = candidate.start, candidate.end
    span = None if start is None or end is None else Span(start, end)
    return EntryPosition(candidate.chapter_id, span, candidate.characters)
