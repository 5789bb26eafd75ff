"""Checking free disk space, and reporting progress in bytes."""

import shutil
from pathlib import Path

from inkreel.errors import DiskFull
from inkreel.progress import Progress


class ByteProgress:
    def __init__(self, expected: int, progress: Progress) -> None:
        self._done, self._expected, self._progress = 0, expected, progress

    def advance(self, amount: int) -> None:
        self._done += amount
        self._progress(self._done, max(self._done, self._expected))


def require_disk_space(folder: Path, needed: int) -> None:
    existing = next((path for path in (folder, *folder.parents) if path.exists()), folder)
    if (free := shutil.disk_usage(existing).free) < needed:
        raise DiskFull(
            f"The disk of {folder} has {megabytes(free)} free, and at least {megabytes(needed)} "
            "is needed. Nothing was changed: free some space, or choose another disk."
        )


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
