"""Erasing withdrawn text from a server's history and from its copies of the database."""

import os
import shutil
from pathlib import Path

from sqlmodel import Session, col, select

from inkreel import files
from inkreel.errors import InkreelError
from models import secure_delete
from models.backups import FOLDER
from models.queries.publishing import publication_of
from models.tables import Book, Chapter, ChapterVersion
from models.tables.sync import SyncState
from models.workspace import Workspace
from operations.data.backup.database_copies import engine_of
from operations.data.json_export.merge import BY_SYNC
from operations.data.json_export.table_mapping import RecordTree


def received_versions(session: Session) -> set[int]:
    return set(session.exec(select(ChapterVersion.id).filter_by(origin=BY_SYNC)))


def erase_unpublished(session: Session, state: SyncState, tree: RecordTree) -> None:
    """Erase the received versions that the file lacks, unless they are in use."""
    sent = {(record.values["title"], record.values["text"]) for record in tree.of("versions")}
    query = select(ChapterVersion, Chapter).join(Chapter).join(Book)
    query = query.where(ChapterVersion.origin == BY_SYNC, col(Book.slug).in_(state.books))
    unused = []
    for version, chapter in session.exec(query).all():
        if version.text and (version.title, version.text) not in sent:
            row = publication_of(session, chapter)
            used = chapter.version, chapter.locked_version, row.version, row.next_version
            if version.number not in used:
                unused.append(version)
    secure_delete.erase_versions(session, unused)


def erase_from_copies(workspace: Workspace) -> list[str]:
    """Take withdrawn chapters out of the automatic copies of the database, and return warnings.

    A copy that is restored is made whole again by the next sync.
    """
    present = secure_delete.chapters_with_text(engine_of(workspace.db.path), BY_SYNC)
    folder, warnings = workspace.home / FOLDER, []
    with workspace.lock("daily-backup"):
        for copy in [*folder.glob("daily-*.sqlite3"), *folder.glob("before-upgrade-*.sqlite3")]:
            try:
                in_copy = secure_delete.chapters_with_text(engine_of(copy), BY_SYNC)
                if gone := [in_copy[chapter] for chapter in in_copy if chapter not in present]:
                    _rewrite_without(copy, gone)
            except InkreelError as error:
                warnings.append(f"{copy} may still hold withdrawn chapters. {error}")
    return warnings


def _rewrite_without(copy: Path, chapter_ids: list[int]) -> None:
    status = copy.stat()
    with files.replacing(copy) as draft:
        draft.touch(mode=0o600)
        shutil.copyfile(copy, draft)
        secure_delete.erase_chapters(engine_of(draft), chapter_ids)
        secure_delete.wipe_deleted_rows(engine_of(draft))
        os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))  # it tells the copy's age
