"""How far a visitor has read, and which published chapters that covers."""

from dataclasses import dataclass

from sqlmodel import Session, select

from inkreel.errors import NotFound
from models.queries.publishing import PublishedChapter, published_in
from models.tables import Series

NOT_PUBLISHED = "Nothing is published at this address."
"""The same for what is private and what does not exist, so that it tells nothing."""


@dataclass(frozen=True)
class ReaderProgress:
    series: str
    book: str | None = None
    chapter: int = 0
    """With `book`, the last one read. The series' earlier books count as read."""


def published_series(session: Session, slug: str) -> tuple[Series, list[PublishedChapter]]:
    series = session.exec(select(Series).filter_by(slug=slug)).first()
    if not series or not (published := published_in(session, series.id)):
        raise NotFound(NOT_PUBLISHED)
    return series, published


def chapters_read(
    published: list[PublishedChapter], progress: ReaderProgress
) -> list[PublishedChapter]:
    position = next((p.book.position for p in published if p.book.slug == progress.book), 0)
    return [p for p in published if (p.book.position, p.number) <= (position, progress.chapter)]
