"""The temporary Prefect server's folder, which its command locks for as long as it lives."""

import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = "inkreel-prefect-"
_LOCK, _LOG = "owner.lock", "server.log"
_WEEK_SECONDS = 7 * 24 * 3600


class ServerFolder:
    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX))
        self._lock = FileLock(self.path / _LOCK, thread_local=False)
        self._lock.acquire()
        self.log = self.path / _LOG
        self.log.touch()

    def remove(self) -> None:
        self._lock.release()
        shutil.rmtree(self.path, ignore_errors=True)


def remove_abandoned_folders() -> None:
    """Remove the folders of commands that were killed."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        # The lock's Timeout is an OSError, as is meeting another user's folder.
        with suppress(OSError):
            if _has_had_an_owner(folder):
                lock = FileLock(folder / _LOCK)
                lock.acquire(blocking=False)
                lock.release()  # Windows would not delete its open file
                shutil.rmtree(folder, ignore_errors=True)


def _has_had_an_owner(folder: Path) -> bool:
    """Return False for a folder that is just being made, whose lock is yet to be taken."""
    is_set_up = (folder / _LOCK).exists() and (folder / _LOG).exists()
    return is_set_up or time.time() - folder.stat().st_mtime > _WEEK_SECONDS
