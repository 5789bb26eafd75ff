"""`inkreel sync`: the round trip through a folder that the author's workspace and a server share.

Each file there has one writer, so whatever carries the folder has nothing to merge.
"""

import stat
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from sqlmodel import Session, select

from inkreel.assets import key_of
from inkreel.errors import InvalidInput
from inkreel.files import is_draft
from models.database import add_row
from models.secure_delete import wipe_deleted_rows
from models.tables import Book
from models.tables.columns import now
from models.tables.sync import SyncSide, SyncState
from models.workspace import Workspace
from operations.data.backup.database_copies import engine_of
from operations.data.json_export.documents import TooNew
from operations.data.json_export.serialize import as_json, content_key
from operations.data.sync import bundle, erase, receive, visitor_records
from operations.data.sync.bundle import SyncBundle
from operations.data.sync.send import published_records
from operations.data.sync.withdrawals import note_releases
from operations.memory.embed import index_books

_DIGESTS_KEPT = 100
_CHOOSE = (
    "Run `inkreel sync {0} --as author` to send this workspace's books in their place, or "
    "`--as server` to receive them."
)


@dataclass
class Synced:
    side: SyncSide | None = None
    """None while this workspace has had nothing to send or receive."""
    sent: bool = False
    received: bool = False
    """With `sent`, whether anything new went that way."""
    questions: int = 0
    reads: int = 0
    """With `questions`, how many came back to the author."""
    warnings: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)


def sync(workspace: Workspace, folder: Path, *, side: SyncSide | None = None) -> Synced:
    """Send or receive, on the side first taken. Naming a `side` changes it, or forces the sync."""
    if not folder.is_dir() and (folder.exists() or not folder.absolute().parent.is_dir()):
        raise InvalidInput(f"{folder} is not a folder. If it is on a shared drive, connect that.")
    result = Synced()
    with workspace.lock("sync"):
        found = _read_bundle(folder, result)
        with workspace.db.read() as session:
            state = _state(session)
            if state and not side and not folder.exists():  # mistyped, or on an absent drive
                raise InvalidInput(f"There is no folder {folder}. If it is meant, make it first.")
            result.side = side or (state.side if state else None)
            result.side = result.side or _first_side(workspace, session, folder, found, result)
        if result.side is SyncSide.AUTHOR:
            _send(workspace, folder, found, result, is_forced=side is not None)
            _collect_visitor_records(workspace, folder, result)
        elif result.side is SyncSide.SERVER:
            _receive(workspace, folder, found, result, is_forced=side is not None)
        restrict_access(folder)
    return result


def _read_bundle(folder: Path, result: Synced) -> SyncBundle | None:
    if not (folder / bundle.FILE).exists():
        return None
    try:
        return bundle.read_bundle(folder)
    except TooNew:
        raise
    except InvalidInput as error:
        result.warnings.append(f"{error} It was not read.")
        return None


def _first_side(
    workspace: Workspace, session: Session, folder: Path, found: SyncBundle | None, result: Synced
) -> SyncSide | None:
    """Choose the side for a first sync. A studio's own books are never replaced unasked."""
    is_studio = workspace.settings.local_studio
    if found:
        shared = sorted(set(found.tree.records["books"]) & set(session.exec(select(Book.slug))))
        if not (shared and is_studio):
            return SyncSide.SERVER
        result.conflicts.append(
            f"{folder} holds another workspace's books, and {shared[0]} is here too. "
            + _CHOOSE.format(folder)
        )
    elif not (folder / bundle.FILE).exists():
        if not published_records(workspace, session).of("books"):
            result.warnings.append(f"Nothing is published here, and nothing has come to {folder}.")
        elif is_studio:
            return SyncSide.AUTHOR
        else:
            result.warnings.append(
                f"Nothing has come to {folder}. If this is the author's workspace, run "
                f"`inkreel sync {folder} --as author` once."
            )
    return None


def _send(
    workspace: Workspace, folder: Path, found: SyncBundle | None, result: Synced, *, is_forced: bool
) -> None:
    with workspace.db.read() as session:
        tree = published_records(workspace, session)
    body = as_json(tree)
    digest = key_of(body)
    if found and content_key(found.tree) == content_key(tree):
        digest = found.digest  # an upgrade alone is no news for the server
    with workspace.db.write() as session:
        state = _state_for_side(session, SyncSide.AUTHOR)
        if found and found.digest not in (digest, *state.digests) and not is_forced:
            result.conflicts.append(
                f"Another workspace, or a copy of this one, has sent its books to {folder}, so "
                f"nothing was sent. {_CHOOSE.format(folder)}"
            )
            return
        times = [time for time in (state.written_at, found and found.written_at) if time]
        result.sent = not (found and found.digest == digest and found.written_at == max(times))
        # Noted before the file is written, so that after a crash it is still known for ours.
        if result.sent or digest not in state.digests:
            written = key_of(body) if result.sent else digest
            state.digests = [*state.digests, written][-_DIGESTS_KEPT:]
        if result.sent:
            state.written_at = max([now(), *(time + timedelta(microseconds=1) for time in times)])
    folder.mkdir(mode=0o700, exist_ok=True)
    bundle.send_covers(workspace, folder, tree)
    if result.sent and state.written_at:
        bundle.write_bundle(folder, body, state.written_at)


def _collect_visitor_records(workspace: Workspace, folder: Path, result: Synced) -> None:
    for path in sorted((folder / visitor_records.FOLDER).glob("[!.]*.json")):
        try:
            visits = visitor_records.read_visits(path)
        except InvalidInput as error:
            result.warnings.append(f"{error} It was not read.")
            continue
        with workspace.db.write() as session:
            if visits.origin != _state_for_side(session, SyncSide.AUTHOR).identifier:
                questions, reads = visitor_records.collect_visits(session, visits)
                result.questions, result.reads = result.questions + questions, result.reads + reads


def _receive(
    workspace: Workspace, folder: Path, found: SyncBundle | None, result: Synced, *, is_forced: bool
) -> None:
    with workspace.db.write() as session:
        state = _state_for_side(session, SyncSide.SERVER)
    # First, as a book may be about to go.
    _send_visitor_records(workspace, folder, state.identifier, result)
    if not (folder / bundle.FILE).exists():
        result.warnings.append(f"{folder} has no {bundle.FILE}, so all stays as it was.")
    with workspace.db.write() as session:
        state = _state_for_side(session, SyncSide.SERVER)
        versions = erase.received_versions(session)
        if found and state.written_at and found.written_at < state.written_at and not is_forced:
            result.warnings.append(
                f"{folder / bundle.FILE} is older than what this server has, and was not read."
            )
            found = None
        if found:
            is_new = state.digests != [found.digest]
            if is_new or is_forced or receive.lacks_a_book(session, state, found.tree):
                result.conflicts += receive.receive(session, state, found.tree)
                result.received = is_new or not is_forced
            elif not state.releases:
                note_releases(session, state)
            erase.erase_unpublished(session, state, found.tree)
            state.digests, state.written_at = [found.digest], found.written_at
            result.conflicts += receive.open_conflicts(session, state, found.tree)
        receive.lock_due_chapters(session, state)
        has_erased = bool(versions - erase.received_versions(session))
    if has_erased:
        wipe_deleted_rows(engine_of(workspace.db.path))
    if found:
        result.warnings += erase.erase_from_copies(workspace)
        result.warnings += bundle.fetch_covers(workspace, folder, found.tree)
    result.warnings += index_books(workspace, list(state.books))


def _send_visitor_records(workspace: Workspace, folder: Path, origin: str, result: Synced) -> None:
    path = folder / visitor_records.FOLDER / f"{origin}.json"
    try:
        earlier = visitor_records.read_visits(path)
    except TooNew:
        raise
    except InvalidInput:  # it is missing or damaged, and is ours to write again
        earlier = None
    with workspace.db.read() as session:
        result.sent = visitor_records.write_visits(session, path, origin, earlier)


def _state(session: Session) -> SyncState | None:
    return session.exec(select(SyncState)).first()


def _state_for_side(session: Session, side: SyncSide) -> SyncState:
    """Return the state, or on a change of side a new one, with an identifier of its own."""
    if (state := _state(session)) and state.side is side:
        return state
    if state:
        session.delete(state)
    return add_row(session, SyncState(side=side))


def restrict_access(folder: Path) -> None:
    """Keep other accounts out of all that syncs have put in the folder.

    A group that may write to the folder was given it on purpose, and keeps its rights.
    """
    if not folder.is_dir():
        return
    rights = 0o770 if folder.stat().st_mode & stat.S_IWGRP else 0o700
    inner = [folder / bundle.COVERS, folder / visitor_records.FOLDER]
    ours = [folder / bundle.FILE, *inner, *(path for each in inner for path in each.glob("*"))]
    # A folder that holds other things too is the user's own affair.
    if all(path in ours or is_draft(path.name) for path in folder.iterdir()):
        ours.append(folder)
    for path in ours:
        with suppress(OSError):  # it is missing or another account's, or the disk has no modes
            status = path.lstat()
            mode = rights if stat.S_ISDIR(status.st_mode) else rights & 0o666
            if not stat.S_ISLNK(status.st_mode) and status.st_mode & 0o777 != mode:
                path.chmod(status.st_mode & stat.S_ISGID | mode)
