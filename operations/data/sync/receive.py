"""Making a server's books what the author has published, and nothing else."""

from sqlmodel import Session, col, select

from inkreel.assets import key_of
from models.queries.books import chapters_of, record_state, versions_of
from models.queries.entities import drop_unused_universes
from models.queries.publishing import publication_of
from models.tables import (
    Book,
    Chapter,
    ChapterVersion,
    EntrySource,
    Episode,
    Picture,
    Publication,
    Secret,
    Section,
    Series,
    WikiEntry,
    WikiPage,
)
from models.tables.columns import now
from models.tables.sync import SyncState
from models.write_validation import allow_wiki_writes
from operations.data.json_export.documents import timestamp
from operations.data.json_export.merge import BY_SYNC, RecordMerger
from operations.data.json_export.table_mapping import Record, RecordTree
from operations.data.sync.withdrawals import (
    keep_withdrawals,
    note_withdrawals,
    withdrawal_conflicts,
)

_BLANK_VERSION = 0
"""The number of the empty version that stands for a chapter that is not published."""


def receive(session: Session, state: SyncState, tree: RecordTree) -> list[str]:
    """Write the author's books over the server's, and return the conflicts that this met."""
    existing = {book.slug: book for book in session.exec(select(Book))}
    conflicts = [
        f"“{book.title}” had been changed on this server. The author's book has replaced it. What "
        "was withdrawn here stays so, and words written here are in its chapters' versions."
        for book in _changed_here(session, state)
    ]
    clashing = _clashing(session, state, tree)
    received = [existing[slug] for slug in state.books if slug in existing]
    left_series = {book.series_id for book in received}
    used_series = {book.links["series"] for book in tree.of("books") if book not in clashing}
    unused_series = set(tree.of("series")) - used_series
    merger = RecordMerger(session, tree, skipped={*clashing, *unused_series})
    withdrawals = note_withdrawals(session, state)
    with allow_wiki_writes(session):
        merger.write_records()
        keep_withdrawals(session, state, withdrawals)
        books = [merger.rows[record] for record in merger.written("books")]
        listed = {merger.rows[record].id for record in merger.written("chapters")}
        gone = [book for book in received if book not in books]
        unlisted = [c for b in (*books, *gone) for c in chapters_of(session, b)]
        unlisted = [chapter for chapter in unlisted if chapter.id not in listed]
        for chapter in unlisted:
            _withdraw(session, chapter)
        merger.put_chapters_in_order({c.id for c in unlisted if not _has_own_words(session, c)})
        _drop_entries(session, state, merger)
        kept = [book for book in gone if not _drop_book(session, book)]
        _drop_empty(session, left_series)
    _drop_pictures(session, state, merger)
    for book in (*books, *kept):
        _show_published(session, book, replacing=True)
    state.books = {book.slug: _book_digest(session, book) for book in (*books, *kept)}
    return conflicts + [
        f"“{book.title}” is no longer published. It is withdrawn but not deleted, because it has "
        "words that were written on this server."
        for book in kept
    ]


def open_conflicts(session: Session, state: SyncState, tree: RecordTree) -> list[str]:
    """Return the conflicts that last until the owner resolves them."""
    clashes = [
        f"This workspace has another book called {record.address}, so the author's was left out. "
        "Delete or copy away the one here."
        for record in _clashing(session, state, tree)
    ]
    changes = [
        f"“{book.title}” has been changed on this server. Make the change in the author's "
        "workspace: nothing goes back there, and its next change will undo all but a withdrawal."
        for book in _changed_here(session, state)
    ]
    return clashes + changes + withdrawal_conflicts(session, state)


def lacks_a_book(session: Session, state: SyncState, tree: RecordTree) -> bool:
    existing = set(session.exec(select(Book.slug))) & set(state.books)
    clashing = _clashing(session, state, tree)
    return any(book.address not in existing and book not in clashing for book in tree.of("books"))


def lock_due_chapters(session: Session, state: SyncState) -> None:
    """Let search have the chapters whose time has come since they were received."""
    for book in _received(session, state):
        _show_published(session, book, replacing=False)


def _received(session: Session, state: SyncState) -> list[Book]:
    return [book for book in session.exec(select(Book)) if book.slug in state.books]


def _changed_here(session: Session, state: SyncState) -> list[Book]:
    books = _received(session, state)
    return [book for book in books if _book_digest(session, book) != state.books[book.slug]]


def _clashing(session: Session, state: SyncState, tree: RecordTree) -> list[Record]:
    """Return the file's books whose slug another book has here. An imported copy is no other."""
    existing = {book.slug: book.identifier for book in session.exec(select(Book))}
    return [
        record
        for record in tree.of("books")
        if record.address in existing
        and record.address not in state.books
        and existing[record.address] != record.values.get("identifier")
    ]


def _book_digest(session: Session, book: Book) -> str:
    """Return a key of what the owner could change here, which the clock does not alter."""
    chapters = []
    for chapter in chapters_of(session, book):
        known = publication_of(session, chapter)
        numbers = select(ChapterVersion.number).filter_by(chapter_id=chapter.id)
        own = session.exec(numbers.where(ChapterVersion.origin != BY_SYNC)).all()
        due = known.due_at and timestamp(known.due_at)
        chapters.append(
            (chapter.id, sorted(own), known.version, known.next_version, due, known.video_url)
        )
    return key_of(book.title, book.author, book.blurb, book.archived, chapters)


def _show_published(session: Session, book: Book, *, replacing: bool) -> None:
    """Lock what visitors read, and only that, since search finds what is locked."""
    for chapter in session.exec(select(Chapter).filter_by(book_id=book.id)).all():
        shown = publication_of(session, chapter).shown_version
        if not replacing and (not shown or shown == chapter.locked_version):
            continue
        versions = {version.number: version for version in versions_of(session, chapter)}
        working = versions.get(chapter.version)
        chapter.locked_version = shown
        if shown and (replacing or not working or working.origin == BY_SYNC):
            chapter.version = shown
        elif not shown and (not working or working.origin == BY_SYNC):
            chapter.version = _BLANK_VERSION
            if _BLANK_VERSION not in versions:
                session.add(_blank_version(chapter))
    record_state(session, book, "Synced")


def _blank_version(chapter: Chapter) -> ChapterVersion:
    return ChapterVersion(
        chapter_id=chapter.id,
        number=_BLANK_VERSION,
        origin=BY_SYNC,
        words=0,
        title="Not published",
        text="",
    )


def _withdraw(session: Session, chapter: Chapter) -> None:
    for table in (Publication, Episode):
        for row in session.exec(select(table).filter_by(chapter_id=chapter.id)).all():
            session.delete(row)


def _has_own_words(session: Session, chapter: Chapter) -> bool:
    return any(version.origin != BY_SYNC for version in versions_of(session, chapter))


def _drop_book(session: Session, book: Book) -> bool:
    """Delete the book unless it has words that were written here, and say whether it went."""
    chapters = session.exec(select(Chapter).filter_by(book_id=book.id)).all()
    notes = select(WikiEntry.id).join(Chapter).filter_by(book_id=book.id)
    if session.exec(notes).first() or any(_has_own_words(session, c) for c in chapters):
        return False
    session.delete(book)
    return True


def _drop_entries(session: Session, state: SyncState, merger: RecordMerger) -> None:
    """Delete the wiki entries that the file has dropped. A note written on the server stays."""
    present = {merger.rows[record].id for record in merger.written("entries")}
    series_ids = [merger.rows[book].series_id for book in merger.written("books")]
    before, emptied = set(state.entries), set()
    rows = session.exec(select(WikiEntry, WikiPage).join(WikiPage)).all()
    leaving = before - present
    dropped = {(page.id, entry.text) for entry, page in rows if entry.id in leaving}
    for entry, page in rows:
        if entry.id in present:
            continue
        if entry.id in before:
            session.delete(entry)
            emptied.add(page.id)
        elif entry.source is EntrySource.CANON and page.series_id in series_ids:
            if (page.id, entry.text) in dropped:  # it was made here, by hiding one that has gone
                session.delete(entry)
                emptied.add(page.id)
            elif not entry.is_private:  # it came in a copy of the workspace
                entry.retired_at = entry.retired_at or now()
    state.entries = sorted(present)
    emptied -= set(session.exec(select(WikiEntry.page_id)))
    for page_id in emptied:
        session.delete(session.get_one(WikiPage, page_id))


def _drop_empty(session: Session, series_ids: set[int]) -> None:
    for series_id in series_ids:
        tables = Book, WikiPage, Secret, Section
        if not any(session.exec(select(t.id).filter_by(series_id=series_id)).all() for t in tables):
            session.delete(session.get_one(Series, series_id))
            drop_unused_universes(session)


def _drop_pictures(session: Session, state: SyncState, merger: RecordMerger) -> None:
    present = {merger.rows[record].id for record in merger.written("pictures")}
    gone = select(Picture).where(col(Picture.id).in_(set(state.pictures) - present))
    for picture in session.exec(gone).all():
        session.delete(picture)
    state.pictures = sorted(present)
