"""Which files of a workspace a backup holds, and what they may be called."""

import os
import re
import stat
from dataclasses import dataclass, field
from pathlib import Path

from inkreel.files import is_draft
from models.backups import DATABASE, FOLDER, RESTORE_MARK

STAGE = ".restoring"
SET_ASIDE = "before-restore-"
DATABASE_FILES = tuple(f"{DATABASE}{end}" for end in ("", "-wal", "-shm", "-journal"))

_UNTOUCHED_BY_RESTORE = {"locks", FOLDER, STAGE, RESTORE_MARK, f"{DATABASE}.lock"}
_LEFT_OUT = {"logs", "cache", "previews", "prefect", "exchange", *DATABASE_FILES}
_BEFORE_A_DATABASE = {".env", "models.toml", "media", "drafts", "lost+found"}
_BARRED_ON_WINDOWS = re.compile(r'[<>:"\\|?*\x00-\x1f\ud800-\udfff]|[. ]\Z')
_DEVICE_ON_WINDOWS = re.compile(
    r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|\Z)", re.I
)


@dataclass
class BackupContents:
    files: dict[str, os.stat_result] = field(default_factory=dict)
    """By path within the workspace."""
    warnings: list[str] = field(default_factory=list)


def stays_in_place(name: str) -> bool:
    """Say whether a restore leaves this entry of the workspace's folder alone."""
    return name in _UNTOUCHED_BY_RESTORE or name.startswith(SET_ASIDE) or is_draft(name)


def is_our_own(name: str) -> bool:
    """Say whether this entry can stand in a workspace that has lost its database, or has none."""
    return stays_in_place(name) or name in _LEFT_OUT or name in _BEFORE_A_DATABASE


def list_files(home: Path) -> BackupContents:
    """List all but the database. Links are followed: `media` may well be on another disk."""
    listing = BackupContents()

    def walk(folder: Path, prefix: str, above: set[Path]) -> None:
        for name in sorted(path.name for path in folder.iterdir()):
            is_left_out = not prefix and (name in _LEFT_OUT or stays_in_place(name))
            if is_left_out or name == "lost+found" or is_draft(name):
                continue
            path = folder / name
            try:
                status = path.stat()
                if stat.S_ISREG(status.st_mode):
                    listing.files[prefix + name] = status
                elif not stat.S_ISDIR(status.st_mode):
                    listing.warnings.append(f"{path} is left out: it is not a file.")
                elif any(outer.is_relative_to(path.resolve()) for outer in above):
                    listing.warnings.append(f"{path} is left out: it links to a folder around it.")
                else:
                    walk(path, f"{prefix}{name}/", above | {path.resolve()})
            except FileNotFoundError:
                if path.is_symlink():
                    listing.warnings.append(f"{path} is left out: it links to nothing.")

    walk(home, "", {home.resolve()})
    return listing


def portable(path: str) -> str:
    """Return the path with an underscore for whatever Windows forbids in a name."""
    names = (_BARRED_ON_WINDOWS.sub("_", name) for name in path.split("/"))
    return "/".join(f"_{name}" if _DEVICE_ON_WINDOWS.match(name) else name for name in names)
