"""The copies that a workspace keeps in its own `backups` folder."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Engine, NullPool

from inkreel import files
from models.backups import DATABASE, FOLDER, copy_database, refuse_if_half_restored
from models.database import open_engine
from models.workspace import Workspace


@dataclass(frozen=True)
class DatabaseCopy:
    path: Path
    made_at: datetime
    bytes: int


def back_up_database(workspace: Workspace) -> Path | None:
    """Return today's copy, made if it is missing, or None if there is no database yet."""
    refuse_if_half_restored(workspace.home)
    if not workspace.has_database:
        return None
    folder = workspace.folder(FOLDER)
    today = folder / f"daily-{datetime.now(workspace.settings.zone):%Y-%m-%d}.sqlite3"
    with workspace.lock("daily-backup"):
        if not today.exists():
            with files.replacing(today) as draft:
                copy_database(engine_of(workspace.home / DATABASE), draft)
        # Today's stays even if a wrong clock once named others later.
        others = sorted(set(folder.glob("daily-????-??-??.sqlite3")) - {today}, reverse=True)
        for path in others[workspace.settings.backups_kept - 1 :]:
            files.try_delete(path)  # or else it goes tomorrow
    return today


def list_backups(workspace: Workspace) -> list[DatabaseCopy]:
    """Return the newest first."""
    folder = workspace.home / FOLDER
    found = {
        path: path.stat() for end in ("sqlite3", "zip") for path in folder.glob(f"[!.]*.{end}")
    }
    local_time = workspace.settings.local_time
    copies = [
        DatabaseCopy(path, local_time(datetime.fromtimestamp(status.st_mtime, UTC)), status.st_size)
        for path, status in found.items()
    ]
    return sorted(copies, key=lambda copy: copy.made_at, reverse=True)


def engine_of(database: Path, *, alone: bool = False) -> Engine:
    """Return an engine that upgrades nothing and leaves nothing open."""
    return open_engine(database, alone=alone, poolclass=NullPool)
