"""Which sections of the canon documents go into a prompt."""

import math
from collections import Counter

from sqlmodel import Session

from inkreel.text.keywords import keywords, query_keywords
from models.queries.documents import CurrentSection, sections_of
from models.queries.plans import books_of
from models.tables import Document, Series

_MIN_SHARED_WORDS = 2


def world_before(session: Session, series: Series, position: int) -> list[str]:
    """Return the world as of the book before that place: the latest book, the owner's, the rest."""
    places = {book.id: book.position for book in books_of(session, series.id) if not book.archived}
    sections = sections_of(session, series, Document.WORLD)
    books = [s for s in sections if places.get(s.section.book_id or 0, position) < position]
    books.sort(key=lambda s: -places[s.section.book_id or 0])
    owners = [s for s in sections if s.section.book_id is None]
    return list(map(_shown, [*books[:1], *owners, *books[1:]]))


def sections_for(session: Session, series: Series, about: str, language: str) -> list[str]:
    """Return those that always hold, then those that bear on the text, the most relevant first."""
    documents = (document for document in Document if document is not Document.WORLD)
    sections = [s for document in documents for s in sections_of(session, series, document)]
    others, asked = [s for s in sections if not s.edit.always], set(query_keywords(about, language))
    shared = [asked & set(keywords(_shown(section), language)) for section in others]
    holders = Counter(word for words in shared for word in words)
    relevant = []
    for section, words in zip(others, shared, strict=True):
        in_heading = words & set(keywords(section.edit.heading, language))
        if in_heading or len(words) >= _MIN_SHARED_WORDS:
            rarity = (math.log(1 + len(others) / holders[word]) for word in [*words, *in_heading])
            relevant.append((-math.fsum(rarity), section.section.id, _shown(section)))
    return [*(_shown(s) for s in sections if s.edit.always), *(r[2] for r in sorted(relevant))]


def _shown(standing: CurrentSection) -> str:
    return f"## {standing.edit.heading}\n{standing.edit.text}"
