"""Reading the wiki. A visitor gets only what the chapters that they have read have told."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlmodel import Session, col, select

from inkreel.errors import NotFound
from inkreel.text.keywords import keywords, query_keywords
from inkreel.text.wiki_links import LinkedText, link_titles
from models.queries.publishing import PublishedChapter, text_of
from models.queries.series import books_of, find_series
from models.tables import Book, Chapter, EntrySource, Series, WikiEntry, WikiPage
from models.workspace import Workspace
from operations.access.visitors import Visitor, public_side
from operations.wiki.reader_progress import ReaderProgress, chapters_read, published_series
from operations.wiki.spoilers import ReadText, spoiler_free_wiki


@dataclass(frozen=True)
class PageEntry:
    id: int
    source: EntrySource
    text: str
    quote: str
    is_private: bool
    book: str | None
    book_title: str
    chapter: int | None
    added_at: datetime
    retired_at: datetime | None


@dataclass(frozen=True)
class Page:
    slug: str
    title: str
    kind: str
    entries: list[PageEntry]


@dataclass(frozen=True)
class Wiki:
    """One series' pages, as one reader may see them. Links and search know of no others."""

    series: str
    title: str
    language: str
    pages: list[Page]

    def page(self, name: str) -> Page:
        for page in self.pages:
            if name.strip().casefold() in (page.slug, page.title.casefold()):
                return page
        raise NotFound("The wiki has no such page, or not this early in the story.")

    def linked(self, page: Page, texts: Sequence[str]) -> list[list[LinkedText]]:
        titles = {other.slug: other.title for other in self.pages if other is not page}
        people = {other.slug for other in self.pages if other.kind == "character"}
        return link_titles(texts, titles, self.language, people)

    def linking_to(self, page: Page) -> list[Page]:
        others = [other for other in self.pages if other is not page]
        titles = {page.slug: page.title}
        people = {page.slug} if page.kind == "character" else set()
        linked = link_titles([_all_text(other) for other in others], titles, self.language, people)
        return [o for o, parts in zip(others, linked, strict=True) if any(p.page for p in parts)]

    def search(self, query: str) -> list[Page]:
        """Return the pages that hold its words: the most of them first, and titles before text."""
        wanted = set(query_keywords(query, self.language))

        def score(page: Page) -> tuple[int, int]:
            in_title = wanted.intersection(keywords(page.title, self.language))
            in_text = wanted.intersection(keywords(_all_text(page), self.language))
            return len(in_title | in_text), len(in_title)

        scored = sorted(((score(p), p) for p in self.pages), key=lambda s: s[0], reverse=True)
        return [page for points, page in scored if points[0]]


def open_wiki(asker: Workspace, progress: ReaderProgress) -> Wiki:
    """Return the whole wiki for the owner, and for a visitor what they have read."""
    if isinstance(asker, Visitor):
        return public_wiki(asker, progress)
    with asker.db.read() as session:
        series = find_series(session, progress.series)
        books = books_of(session, series.id)
        pages = [page for page in _pages(session, series, retired=False) if page.entries]
    return Wiki(series.slug, series.title, books[0].language if books else "en", pages)


def public_wiki(asker: Workspace, progress: ReaderProgress) -> Wiki:
    with public_side(asker).db.read() as session:
        series, published = published_series(session, progress.series)
        read = [_text(session, chapter) for chapter in chapters_read(published, progress)]
        visible = spoiler_free_wiki(session, series.id, read, _text(session, published[0]))
        pages = _build_pages(session, *visible)
    return Wiki(series.slug, series.title, published[0].book.language, pages)


def page_history(workspace: Workspace, series: str, name: str) -> Page:
    """Return a page with every entry that it has ever had, the newest first."""
    with workspace.db.read() as session:
        found = find_series(session, series)
        page = Wiki(series, "", "en", _pages(session, found, retired=True)).page(name)
    return replace(page, entries=sorted(page.entries, key=lambda entry: -entry.id))


def emptied_pages(workspace: Workspace, series: str) -> list[Page]:
    """Return the pages whose entries have all been retired."""
    with workspace.db.read() as session:
        pages = _pages(session, find_series(session, series), retired=True)
    return [page for page in pages if all(entry.retired_at for entry in page.entries)]


def _text(session: Session, published: PublishedChapter) -> ReadText:
    version, text = published.publication.shown_version, text_of(session, published)
    return ReadText(published.chapter.id, version, text, published.book.language)


def _pages(session: Session, series: Series, *, retired: bool) -> list[Page]:
    entries = select(WikiEntry).join(WikiPage).where(WikiPage.series_id == series.id)
    if not retired:
        entries = entries.where(col(WikiEntry.retired_at).is_(None))
    pages = session.exec(select(WikiPage).filter_by(series_id=series.id)).all()
    return _build_pages(session, pages, session.exec(entries).all())


def _build_pages(
    session: Session, pages: Sequence[WikiPage], entries: Sequence[WikiEntry]
) -> list[Page]:
    """Return the pages by their addresses, each with its entries in the story's order."""
    chapters = select(Chapter.id, Book, Chapter.number).join(Book)
    places = {id_: (book, number) for id_, book, number in session.exec(chapters)}

    def story_order(entry: WikiEntry) -> tuple[int, int, int]:
        book, number = places.get(entry.chapter_id or 0, (None, 0))
        return book.position if book else 0, number or 0, entry.id

    by_page: dict[int, list[PageEntry]] = defaultdict(list)
    for entry in sorted(entries, key=story_order):
        own = entry.model_dump(
            include={"id", "source", "text", "quote", "is_private", "retired_at"}
        )
        book, number = places.get(entry.chapter_id or 0, (None, None))
        slug, title = (book.slug, book.title) if book else (None, "")
        by_page[entry.page_id].append(
            PageEntry(**own, book=slug, book_title=title, chapter=number, added_at=entry.created_at)
        )
    in_order = sorted(pages, key=lambda page: page.slug)
    return [Page(page.slug, page.title, page.kind, by_page[page.id]) for page in in_order]


def _all_text(page: Page) -> str:
    return "\n".join(f"{entry.text}\n{entry.quote}" for entry in page.entries)
