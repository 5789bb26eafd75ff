"""The FTS5 table. Triggers keep it in step with the entries, so it is only read here."""

from collections.abc import Iterable

from sqlmodel import Session

from models.tables.memory import index_term


def occurrences(session: Session, keyword: str, book_ids: Iterable[int]) -> list[tuple[int, int]]:
    """Return each use of a keyword in those books: the entry's id, and which of its words it is.

    FTS5's own ranking would weigh words by every book and chapter, even those outside a search.
    """
    execute = session.connection().exec_driver_sql
    lookup = "SELECT doc, offset FROM memory_occurrence WHERE term = ?"
    terms = (index_term(keyword, book_id) for book_id in book_ids)
    return [(row[0], row[1]) for term in terms for row in execute(lookup, (term,)).all()]
