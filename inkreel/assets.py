"""Generated files, each stored unchanging under a key of all that shaped it."""

import filecmp
import hashlib
import json
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from inkreel import files
from inkreel.errors import Damaged
from inkreel.integrity import has_right_checksums, is_whole


class AssetKind(Enum):
    """A folder of the store, and the suffix of its files."""

    SPEECH = "speech", ".flac"
    RECORDING = "recordings", ".wav"
    TRANSCRIPT = "transcripts", ".json"
    PICTURE = "pictures", ".png"
    ORIGINAL = "originals", ""
    MUSIC = "music", ".wav"
    REPLY = "replies", ".json"
    VECTOR = "vectors", ".npy"
    CLIP = "clips", ".mp4"
    MIX = "mixes", ".m4a"
    VIDEO = "videos", ".mp4"
    SHORT = "shorts", ".mp4"

    def __init__(self, folder_name: str, suffix: str) -> None:
        self.folder_name, self.suffix = folder_name, suffix


def key_of(*recipe: object) -> str:
    """Return a key for values that JSON can hold."""
    return key_of_bytes(json.dumps(recipe, sort_keys=True).encode())


def key_of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def key_of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


@dataclass(frozen=True)
class AssetStore:
    root: Path

    def folder(self, kind: AssetKind) -> Path:
        return self.root / kind.folder_name

    def path(self, kind: AssetKind, key: str) -> Path:
        # A novel is thousands of sentences, too many for one folder.
        is_sharded = kind in (AssetKind.SPEECH, AssetKind.TRANSCRIPT)
        folder = self.folder(kind) / key[:2] if is_sharded else self.folder(kind)
        return folder / f"{key}{kind.suffix}"

    def has(self, kind: AssetKind, key: str) -> bool:
        """Say whether the file is there and whole."""
        path = self.path(kind, key)
        return is_whole(path) and (kind is not AssetKind.ORIGINAL or key_of_file(path) == key)

    def is_damaged(self, kind: AssetKind, key: str) -> bool:
        return self.path(kind, key).is_file() and not self.has(kind, key)

    def verify(self, kind: AssetKind, key: str) -> bool:
        """Like `has`, but read the file through. One that fails counts as damaged from then on."""
        path = self.path(kind, key)
        if self.has(kind, key) and not has_right_checksums(path):
            self.set_aside(kind, key)
            path.touch()
        return self.has(kind, key)

    def set_aside(self, kind: AssetKind, key: str) -> None:
        """Move a damaged file to `damaged/`, where what is left of it may be of use to someone."""
        path = self.path(kind, key)
        if path.is_file() and path.stat().st_size:
            folder = self.root / "damaged"
            folder.mkdir(exist_ok=True)
            files.rename(path, folder / path.name)
        files.delete(path)

    def refuse_to_pay_again(self, kind: AssetKind, key: str, what: str) -> None:
        if self.is_damaged(kind, key):
            raise Damaged(
                f"{what} is damaged, and a new one may cost money. Restore {self.path(kind, key)} "
                "from a backup, or delete it to have it made again."
            )

    def has_copy_of(self, kind: AssetKind, file: Path) -> bool:
        ours = self.folder(kind).rglob(f"*{kind.suffix}")
        return any(filecmp.cmp(file, asset, shallow=False) for asset in ours)
