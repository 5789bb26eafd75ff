"""`inkreel import-data`: importing a file of records in one transaction."""

from dataclasses import dataclass, field
from pathlib import Path

from inkreel.assets import AssetKind
from models.queries.books import record_state
from models.tables.columns import now
from models.workspace import Workspace
from models.write_validation import allow_wiki_writes
from operations.data.json_export.deserialize import deserialize
from operations.data.json_export.documents import read_document, with_header, write_document
from operations.data.json_export.export import KINDS, records_of_kind
from operations.data.json_export.merge import RecordMerger
from operations.data.json_export.serialize import as_json
from operations.episodes.folders import move_chapter_folders
from operations.memory.embed import index_books


@dataclass(frozen=True)
class ImportedRecords:
    kind: str
    imported: bool
    """False if conflicts kept everything as it was."""
    added: dict[str, int]
    conflicts: list[str]
    """With `imported`, what was overwritten."""
    kept: Path | None = None
    """An export from just before anything was overwritten."""
    warnings: list[str] = field(default_factory=list)


def import_records(workspace: Workspace, file: Path, *, force: bool = False) -> ImportedRecords:
    kind, body = read_document(file, *KINDS)
    tree, warnings = deserialize(file, body, KINDS[kind])
    saved = None
    with workspace.db.write() as session:
        before = with_header(kind, as_json(records_of_kind(session, kind))) if force else {}
        merger = RecordMerger(session, tree)
        with allow_wiki_writes(session):
            merger.write_records()
            merger.put_chapters_in_order()
            if merger.written("books"):
                merger.put_books_in_order()
        if merger.differences and not force:
            session.rollback()
            return ImportedRecords(kind, False, {}, merger.differences, None, warnings)
        books = [merger.rows[record] for record in tree.of("books")]
        for book in books if merger.written("books") else []:
            record_state(session, book, f"Imported {file.name}")
        if merger.differences:
            saved = workspace.folder("overwritten") / f"{kind}-{now():%Y%m%d-%H%M%S-%f}.json"
            write_document(saved, before)
    for book in books:
        move_chapter_folders(workspace, book.id)
    if merger.written("books"):
        warnings += [
            f"The cover of {book.slug} is absent. Copy media/assets/originals here, or set it anew."
            for book in books
            if book.cover_key and not workspace.assets.has(AssetKind.ORIGINAL, book.cover_key)
        ]
        warnings += index_books(workspace, [book.slug for book in books])
    return ImportedRecords(kind, True, dict(merger.added), merger.differences, saved, warnings)
