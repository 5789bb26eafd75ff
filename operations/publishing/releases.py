"""Publishing, scheduling and withdrawing chapters. Nothing else publishes, not even a lock."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

from sqlmodel import Session, col, func, select

from inkreel.errors import Conflict, InvalidInput
from models.queries.books import ChapterKey, chapters_of, find_book, find_chapter
from models.queries.publishing import publication_of
from models.tables import Book, Chapter, Publication
from models.tables.columns import now
from models.workspace import Workspace
from operations.wiki.edits import write_from_canon

_YOUTUBE_HOSTS = ("youtube.com", "www.youtube.com", "m.youtube.com", "youtu.be")


@dataclass(frozen=True)
class Release:
    chapter: int
    version: int | None
    """The one that is out now."""
    locked_version: int | None
    due_at: datetime | None
    """When a scheduled version comes out, in the owner's time zone."""
    video_url: str
    is_archived: bool
    """Whether its book is, which hides it from visitors whatever is published."""

    @property
    def in_words(self) -> str:
        if self.is_archived and (self.version or self.due_at):
            return "Hidden: the book is archived"
        if self.due_at:
            comes = "New text comes" if self.version else "Comes"
            return f"{comes} out {self.due_at:%Y-%m-%d %H:%M}"
        if self.version is None:
            return "Not published"
        if self.locked_version is None:
            return "Published, though not locked"
        if self.version == self.locked_version:
            return "Published"
        age = "an earlier" if self.version < self.locked_version else "a later"
        return f"Published, in {age} version"


def releases(workspace: Workspace, slug: str) -> list[Release]:
    with workspace.db.read() as session:
        book = find_book(session, slug)
        chapters = chapters_of(session, book)
        return [_release(workspace, book, c, publication_of(session, c)) for c in chapters]


def scheduled_count(workspace: Workspace) -> int:
    with workspace.db.read() as session:
        due = select(func.count()).select_from(Publication).where(col(Publication.due_at) > now())
        listed = due.join(Chapter).where(col(Chapter.number).is_not(None))
        return session.exec(listed.join(Book).filter_by(archived=False)).one()


def publish_chapters(
    workspace: Workspace,
    slug: str,
    numbers: Collection[ChapterKey] | None,
    at: datetime | None = None,
) -> None:
    """Publish the versions that are locked now, at once or at that time. None means all.

    A scheduled chapter comes out early only if it is named alone.
    """
    is_alone = numbers is not None and len(numbers) == 1
    if at is not None:
        at = at if at.tzinfo else at.replace(tzinfo=workspace.settings.zone)
        if at <= now():
            raise InvalidInput(f"{at:%Y-%m-%d %H:%M} has passed. Give no time to publish now.")
    with workspace.db.write() as session:
        book = find_book(session, slug)
        if book.archived:
            raise Conflict(f"“{book.title}” is archived, so visitors would not see it.")
        chapters = _chosen_chapters(session, book, numbers)
        if numbers is None and not (chapters := [c for c in chapters if c.locked_version]):
            raise Conflict(f"No chapter of “{book.title}” is locked, so none can be published.")
        for chapter in chapters:
            if chapter.locked_version is None:
                raise Conflict(f"Chapter {chapter.number} is not locked. Lock it, then publish.")
            row = _current_publication(session, chapter)
            if row.version == chapter.locked_version:
                if at and numbers is not None:
                    raise Conflict(f"Chapter {chapter.number} is out already. Withdraw it first.")
            elif at:
                row.next_version, row.due_at = chapter.locked_version, at.astimezone(UTC)
            elif row.due_at and not is_alone:
                row.next_version = chapter.locked_version
            else:
                row.version, row.since = chapter.locked_version, now()
                row.next_version = row.due_at = None
    write_from_canon(workspace, book.series_id)


def withdraw_chapters(
    workspace: Workspace,
    slug: str,
    numbers: Collection[ChapterKey] | None,
    *,
    only_schedule: bool = False,
) -> None:
    with workspace.db.write() as session:
        for chapter in _chosen_chapters(session, find_book(session, slug), numbers):
            if publication_of(session, chapter).id:
                row = _current_publication(session, chapter)
                row.next_version = row.due_at = None
                if not only_schedule:
                    row.version = row.since = None


def set_video_link(workspace: Workspace, slug: str, number: ChapterKey, address: str) -> str:
    """Store the address of a chapter's episode, or with an empty one forget it."""
    address = _video_address(address) if address.strip() else ""
    with workspace.db.write() as session:
        chapter = find_chapter(session, find_book(session, slug), number)
        _current_publication(session, chapter).video_url = address
    return address


def parse_time(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.strip())
    except ValueError:
        raise InvalidInput(f"{text!r} is not a time. Give one such as 2030-01-31 18:00.") from None


def _video_address(text: str) -> str:
    try:
        parts = urlsplit(text.strip() if "//" in text else f"https://{text.strip()}")
    except ValueError:
        parts = urlsplit("")
    video = parse_qs(parts.query).get("v", [parts.path.rstrip("/").rpartition("/")[2]])[0]
    if parts.hostname not in _YOUTUBE_HOSTS or not re.fullmatch(r"[\w-]{11}", video, re.ASCII):
        raise InvalidInput(f"{text!r} is not the address of a video on YouTube.")
    return f"https://www.youtube.com/watch?v={video}"


def _chosen_chapters(
    session: Session, book: Book, numbers: Collection[ChapterKey] | None
) -> list[Chapter]:
    if numbers is None:
        return chapters_of(session, book)
    return [find_chapter(session, book, number) for number in numbers]


def _current_publication(session: Session, chapter: Chapter) -> Publication:
    """Return the chapter's row, with a schedule whose time has come written into it."""
    row = publication_of(session, chapter)
    row.apply_due_schedule()
    session.add(row)
    return row


def _release(workspace: Workspace, book: Book, chapter: Chapter, row: Publication) -> Release:
    due_at = row.due_at.astimezone(workspace.settings.zone) if row.due_at else None
    return Release(
        chapter=chapter.number or 0,
        version=row.shown_version,
        locked_version=chapter.locked_version,
        due_at=None if row.is_due else due_at,
        video_url=row.video_url,
        is_archived=book.archived,
    )
