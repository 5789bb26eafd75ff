"""The bookstore as visitors see it. It returns published fields only, never a row."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from sqlmodel import Session, select

from inkreel.editions.shop_labels import ShopLabels, shop_labels_for
from inkreel.errors import NotFound
from models.queries.publishing import PublishedChapter, published_in, text_of
from models.tables import ReadCount, Series
from models.tables.columns import now
from models.workspace import Workspace
from operations.access.visitors import Visitor, public_side
from operations.episodes.gallery import cover_thumbnail
from operations.wiki.reader_progress import NOT_PUBLISHED

_WORDS_READ_A_MINUTE = 230


@dataclass(frozen=True)
class PublicChapter:
    number: int
    title: str
    words: int
    video_url: str

    @property
    def minutes(self) -> int:
        return max(round(self.words / _WORDS_READ_A_MINUTE), 1)


@dataclass(frozen=True)
class PublicBook:
    slug: str
    title: str
    author: str
    blurb: str
    language: str
    position: int
    cover: Path | None
    chapters: list[PublicChapter]


@dataclass(frozen=True)
class PublicSeries:
    slug: str
    title: str
    is_single_book: bool
    """True for a book that was given no series, so readers are shown none."""
    books: list[PublicBook]

    @property
    def language(self) -> str:
        return self.books[0].language

    @property
    def places(self) -> list[tuple[PublicBook, PublicChapter]]:
        return [(book, chapter) for book in self.books for chapter in book.chapters]


def site_labels(asker: Workspace) -> tuple[str, ShopLabels]:
    """Return the bookstore's title, and the words of its index."""
    settings = public_side(asker).settings
    labels = shop_labels_for(settings.language_codes[0])
    has_own_title = "site_title" in settings.model_fields_set
    return settings.site_title if has_own_title else labels.bookstore, labels


def list_public_series(asker: Workspace) -> list[PublicSeries]:
    workspace, found = public_side(asker), []
    with workspace.db.read() as session:
        for series_id, chapters in groupby(published_in(session), lambda p: p.book.series_id):
            by_book = groupby(chapters, lambda published: published.book.id)
            books = [_public_book(workspace, list(group)) for _, group in by_book]
            series = session.get_one(Series, series_id)
            is_single = series.is_implicit and len(books) == 1
            title = books[0].title if is_single else series.title
            found.append(PublicSeries(series.slug, title, is_single, books))
    return sorted(found, key=lambda series: series.title.casefold())


def public_series(asker: Workspace, slug: str) -> PublicSeries:
    if found := next((series for series in list_public_series(asker) if series.slug == slug), None):
        return found
    raise NotFound(NOT_PUBLISHED)


def public_book(asker: Workspace, slug: str) -> tuple[PublicSeries, PublicBook]:
    for series in list_public_series(asker):
        if book := next((book for book in series.books if book.slug == slug), None):
            return series, book
    raise NotFound(NOT_PUBLISHED)


def published_text(asker: Workspace, slug: str, number: int) -> str:
    with public_side(asker).db.read() as session:
        return text_of(session, _find(session, slug, number))


def count_read(asker: Workspace, slug: str, number: int) -> None:
    """Count a visitor's opening of a chapter. The owner's is not counted."""
    if not isinstance(asker, Visitor):
        return
    with public_side(asker).db.write() as session:
        key: Any = {"chapter_id": _find(session, slug, number).chapter.id, "day": now().date()}
        count = session.exec(select(ReadCount).filter_by(**key, origin="")).first()
        count = count or ReadCount(**key)
        count.reads += 1
        session.add(count)


def _find(session: Session, slug: str, number: int) -> PublishedChapter:
    for published in published_in(session):
        if (published.book.slug, published.number) == (slug, number):
            return published
    raise NotFound(NOT_PUBLISHED)


def _public_book(workspace: Workspace, chapters: list[PublishedChapter]) -> PublicBook:
    book = chapters[0].book
    return PublicBook(
        **book.model_dump(include={"slug", "title", "author", "blurb", "language", "position"}),
        cover=cover_thumbnail(workspace, book),
        chapters=[
            PublicChapter(p.number, p.title, p.words, p.publication.video_url) for p in chapters
        ],
    )
