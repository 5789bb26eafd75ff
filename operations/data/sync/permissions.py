"""Closing a sync folder to other accounts, as it holds scheduled chapters and questions."""

import stat
from contextlib import suppress
from pathlib import Path

from inkreel.files import is_draft
from operations.data.sync import bundle, visitor_records


def restrict_access(folder: Path) -> None:
    """Close all that syncs have put in the folder.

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
