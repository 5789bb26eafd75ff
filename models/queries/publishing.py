"""What is published, and how much of it a reader has reached."""

from typing import NamedTuple

from sqlmodel import Session, col, select

from models.tables import Book, Chapter, ChapterVersion, Publication


class PublishedChapter(NamedTuple):
    book: Book
    chapter: Chapter
    publication: Publication
    version_id: int
    title: str
    words: int

    @property
    def number(self) -> int:
        return self.chapter.number or 0


def published_in(session: Session, series_id: int | None = None) -> list[PublishedChapter]:
    """Return what visitors can read now, in the story's order. No text is loaded."""
    query = select(Book, Chapter, Publication).join(Chapter, col(Chapter.book_id) == Book.id)
    query = query.join(Publication).where(
        col(Chapter.number).is_not(None), col(Book.archived).is_(False)
    )
    if series_id is not None:
        query = query.where(Book.series_id == series_id)
    rows = session.exec(query.order_by(*map(col, (Book.series_id, Book.position, Chapter.number))))
    version = ChapterVersion
    heads = select(version.id, version.title, version.words)
    found = []
    for book, chapter, publication in rows.all():
        if number := publication.shown_version:
            head = session.exec(heads.filter_by(chapter_id=chapter.id, number=number)).one()
            found.append(PublishedChapter(book, chapter, publication, *head))
    return found


def text_of(session: Session, published: PublishedChapter) -> str:
    return session.exec(select(ChapterVersion.text).filter_by(id=published.version_id)).one()


def publication_of(session: Session, chapter: Chapter) -> Publication:
    """Return the chapter's row, or a blank one that is not yet in the session."""
    known = session.exec(select(Publication).filter_by(chapter_id=chapter.id)).first()
    return known or Publication(chapter_id=chapter.id)
