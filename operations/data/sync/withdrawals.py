"""Keeping chapters withdrawn on a server withdrawn, whatever the author sends afterwards."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, select

from models.tables import Book, Chapter, EntrySource, Publication, WikiEntry
from models.tables.sync import SyncState
from operations.data.json_export.documents import timestamp


@dataclass
class Withdrawals:
    """How the received books stood before the author's file was written over them."""

    publications: dict[int, Publication]
    """Copies, by chapter id."""
    archived: list[Book]
    retired: list[tuple[WikiEntry, datetime]]


def note_withdrawals(session: Session, state: SyncState) -> Withdrawals:
    publications = {}
    for row, chapter, _ in _received(session, state):
        fields = row.model_dump() if chapter.number else {}  # taken out, it is withdrawn too
        publications[chapter.id] = Publication(**fields)
    archived = select(Book).filter_by(archived=True).where(col(Book.slug).in_(state.books))
    entries = session.exec(select(WikiEntry)).all()
    hidden = {(e.page_id, e.text) for e in entries if e.is_private and not e.retired_at}
    received = set(state.entries)
    retired = [
        (entry, entry.retired_at)
        for entry in entries
        if entry.id in received
        and entry.retired_at
        and (entry.source is EntrySource.NOTE or (entry.page_id, entry.text) in hidden)
    ]
    return Withdrawals(publications, list(session.exec(archived)), retired)


def note_releases(session: Session, state: SyncState) -> None:
    state.releases = {
        str(row.chapter_id): [timestamp(time) for time in (row.since, row.due_at) if time]
        for row in session.exec(select(Publication))
    }


def keep_withdrawals(session: Session, state: SyncState, before: Withdrawals) -> None:
    """Withdraw again what the merged file has put back, unless its release is new here."""
    for book in before.archived:
        book.archived = True
    for entry, retired_at in before.retired:
        entry.retired_at = retired_at
    earlier = state.releases
    note_releases(session, state)
    for row in session.exec(select(Publication)).all():
        if not (ours := before.publications.get(row.chapter_id)):
            continue
        known = earlier.get(str(row.chapter_id), [])
        offered = ours.version, ours.next_version
        if row.since and row.version not in offered:
            was_out = bool(state.written_at and row.since <= state.written_at)
            if timestamp(row.since) in known or (was_out and not ours.version):
                row.version, row.since = ours.version, ours.since
        if row.due_at and row.next_version not in offered and timestamp(row.due_at) in known:
            row.next_version = row.due_at = None


def withdrawal_conflicts(session: Session, state: SyncState) -> list[str]:
    rows = _received(session, state)
    archived = {book.title for _, _, book in rows if book.archived}
    return [
        f"“{title}” is archived on this server, and published by its author. It stays archived."
        for title in sorted(archived)
    ] + [
        f"Chapter {chapter.number} of “{book.title}” is withdrawn on this server, and published by "
        "its author. It stays withdrawn until it is published anew. Withdraw it in the author's "
        "workspace too, which erases it here."
        for row, chapter, book in rows
        if chapter.number
        and state.releases.get(str(chapter.id))
        and not (row.version or row.next_version)
    ]


def _received(session: Session, state: SyncState) -> list[tuple[Publication, Chapter, Book]]:
    query = select(Publication, Chapter, Book).select_from(Publication).join(Chapter).join(Book)
    return list(session.exec(query.where(col(Book.slug).in_(state.books))))
