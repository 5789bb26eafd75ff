"""Backing up and restoring the whole workspace."""

from pathlib import Path
from typing import Annotated

import typer

from inkreel.errors import InvalidInput
from inkreel.text.quantities import counted
from ui.calls import open_despite_bad_settings
from ui.cli.common import columns, inform, progress_bar, show, warn
from ui.cli.options import AsJson


def backup(
    target: Annotated[
        Path | None,
        typer.Argument(help="A file or an existing folder; else the workspace's backups folder."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace that file.")] = False,
    with_keys: Annotated[
        bool, typer.Option("--with-keys", help="Include API keys, passwords and sign-ins.")
    ] = False,
    listed: Annotated[
        bool, typer.Option("--list", help="Only show what the backups folder holds.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Save the whole workspace as one file. Safe while Inkreel runs."""
    from operations.data.backup.create import back_up
    from operations.data.backup.database_copies import list_backups
    from operations.data.backup.disk_space import megabytes

    workspace = open_despite_bad_settings()
    if listed:
        if target or force or with_keys:
            raise InvalidInput("--list takes no file, no --force and no --with-keys.")
        copies = list_backups(workspace)
        rows = [(f"{k.made_at:%Y-%m-%d %H:%M}", megabytes(k.bytes), k.path) for k in copies]
        show(copies, as_json, *columns(rows, if_empty="There are no backups in this workspace."))
        return
    with progress_bar("Backing up") as progress:
        made = back_up(workspace, target, force=force, with_keys=with_keys, progress=progress)
    warn(made.warnings)
    size = megabytes(made.bytes)
    show(made, as_json, f"Saved {counted(made.files, 'file')} in {made.path} ({size}).")
    if with_keys:
        inform("It holds your API keys and sign-ins, unencrypted. Keep it private.")
    elif made.left_out:
        inform(f"Left out, unless you give --with-keys: {', '.join(made.left_out)}.")
    if made.path.is_relative_to(workspace.home):
        inform("It is inside the workspace: copy it to another disk.")


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or a copy of the database.")],
    check: Annotated[
        bool, typer.Option("--check", help="Only verify it, and change nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Put a backup in the workspace's place. What was there is kept."""
    from operations.data.backup.restore import Restored, check_backup, restore

    workspace = open_despite_bad_settings()
    with progress_bar("Verifying" if check else "Restoring") as progress:
        operation = check_backup if check else restore
        done = operation(workspace, file, progress)
    what = counted(done.files, "file") if done.is_whole else "the database"
    what += f" of {workspace.settings.local_time(done.made_at):%Y-%m-%d %H:%M}"
    if not isinstance(done, Restored):
        show(done, as_json, f"{done.path} is sound: {what}.")
        return
    lines = [f"Restored {what} to {workspace.home}."]
    if done.earlier:
        lines.append(f"What it replaced is in {done.earlier}.")
        if done.keyless_concepts:
            lines.append("Keep that: it may hold the only keys of the concepts named above.")
        else:
            lines.append("All that was done since the backup is there, and nowhere else.")
    if done.stopped_runs:
        runs = counted(len(done.stopped_runs), "unfinished run")
        lines.append(
            f"Cancelled {runs}: see `inkreel runs`. Started again, work goes on from there."
        )
    warn(done.warnings)
    show(done, as_json, *lines)
