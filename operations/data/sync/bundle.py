"""The author's part of a sync folder: one file of records, and the books' covers."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime, TypeAdapter, ValidationError

from inkreel import files
from inkreel.assets import AssetKind, key_of, key_of_file
from inkreel.errors import InvalidInput
from models.workspace import Workspace
from operations.data.json_export import layout
from operations.data.json_export.deserialize import deserialize
from operations.data.json_export.documents import (
    Document,
    asset_key,
    read_document,
    timestamp,
    with_header,
    write_document,
)
from operations.data.json_export.table_mapping import RecordTree

FILE = "published.json"
_KIND = "published"
COVERS = "covers"


@dataclass(frozen=True)
class SyncBundle:
    digest: str
    written_at: datetime
    tree: RecordTree


def read_bundle(folder: Path) -> SyncBundle:
    path = folder / FILE
    _, body = read_document(path, _KIND)
    digest, moment = body.pop("digest", None), body.pop("written_at", None)
    if digest != key_of(body):
        raise InvalidInput(f"{path} does not match its digest: it is damaged, or was edited.")
    try:
        written_at = TypeAdapter(AwareDatetime).validate_python(moment)
    except ValidationError:
        raise InvalidInput(f"{path} has {moment!r} for the time that it was written.") from None
    return SyncBundle(digest, written_at, deserialize(path, body, layout.PUBLISHED)[0])


def write_bundle(folder: Path, body: Document, written_at: datetime) -> None:
    head = {"written_at": timestamp(written_at), "digest": key_of(body)}
    write_document(folder / FILE, with_header(_KIND, head | body), 0o600)


def send_covers(workspace: Workspace, folder: Path, tree: RecordTree) -> None:
    wanted = _covers(tree)
    for key in wanted:
        if workspace.assets.has(AssetKind.ORIGINAL, key) and not _is_whole(folder / COVERS / key):
            cover = workspace.assets.path(AssetKind.ORIGINAL, key)
            files.write_bytes(folder / COVERS / key, cover.read_bytes(), 0o600)
    for path in (folder / COVERS).glob("*"):
        if path.name == asset_key(path.name) and path.name not in wanted:
            files.try_delete(path)


def fetch_covers(workspace: Workspace, folder: Path, tree: RecordTree) -> list[str]:
    """Store the covers that the workspace lacks, and warn of those that have not come whole."""
    warnings = []
    for key, slug in _covers(tree).items():
        if workspace.assets.has(AssetKind.ORIGINAL, key):
            continue
        if _is_whole(path := folder / COVERS / key):
            files.write_bytes(workspace.assets.path(AssetKind.ORIGINAL, key), path.read_bytes())
        else:
            warnings.append(f"The cover of {slug} has not arrived yet. The next sync looks again.")
    return warnings


def _covers(tree: RecordTree) -> dict[str, str]:
    return {key: book.address for book in tree.of("books") if (key := book.values.get("cover_key"))}


def _is_whole(path: Path) -> bool:
    return path.is_file() and key_of_file(path) == path.name
