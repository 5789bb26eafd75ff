"""What the canon gives to a prompt: sections of its documents, and profiles of entities."""

import math
from collections import Counter

from sqlmodel import Session

from agents.arthur.story import EntityProfile
from inkreel.text.keywords import keywords, query_keywords
from models.queries.canon import CurrentSection, sections_of
from models.queries.series import books_of
from models.tables import Document, Entity, Series

_MIN_SHARED_WORDS = 2


def world_before(session: Session, series: Series, position: int) -> list[str]:
    """Return the world before that book: the latest book, the owner's sections, the rest."""
    positions = {b.id: b.position for b in books_of(session, series.id) if not b.archived}
    sections = sections_of(session, series, Document.WORLD)
    books = [s for s in sections if positions.get(s.section.book_id or 0, position) < position]
    books.sort(key=lambda s: -positions[s.section.book_id or 0])
    owners = [s for s in sections if s.section.book_id is None]
    return list(map(_format_section, [*books[:1], *owners, *books[1:]]))


def sections_for(session: Session, series: Series, about: str, language: str) -> list[str]:
    """Return the sections that always hold, then those that bear on the text, best first."""
    documents = (document for document in Document if document is not Document.WORLD)
    sections = [s for document in documents for s in sections_of(session, series, document)]
    others, asked = [s for s in sections if not s.edit.always], set(query_keywords(about, language))
    shared = [asked & set(keywords(_format_section(section), language)) for section in others]
    frequency = Counter(word for words in shared for word in words)
    relevant = []
    for section, words in zip(others, shared, strict=True):
        in_heading = words & set(keywords(section.edit.heading, language))
        if in_heading or len(words) >= _MIN_SHARED_WORDS:
            rarity = (math.log(1 + len(others) / frequency[word]) for word in [*words, *in_heading])
            relevant.append((-math.fsum(rarity), section.section.id, _format_section(section)))
    always = [_format_section(section) for section in sections if section.edit.always]
    return always + [text for _, _, text in sorted(relevant)]


def profile_of(entity: Entity) -> EntityProfile:
    return EntityProfile(entity.name, entity.kind, entity.description, entity.look, entity.voice)


def _format_section(section: CurrentSection) -> str:
    return f"## {section.edit.heading}\n{section.edit.text}"
