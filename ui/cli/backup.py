"""Backing up and restoring the whole workspace."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkreel.errors import InvalidInput
from inkreel.progress import Progress
from ui.cli.common import AsJson, columns, counted, show, tell, warn

if TYPE_CHECKING:
    from models.workspace import Workspace

commands = typer.Typer()


@commands.command()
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

    workspace = _open_despite_bad_settings()
    if listed:
        if target or force or with_keys:
            raise InvalidInput("--list takes no file, no --force and no --with-keys.")
        kept = list_backups(workspace)
        rows = [(f"{k.made_at:%Y-%m-%d %H:%M}", megabytes(k.bytes), k.path) for k in kept]
        show(kept, as_json, *columns(rows) or ["There are no backups in this workspace."])
        return
    with _bar("Backing up") as progress:
        made = back_up(workspace, target, force=force, with_keys=with_keys, progress=progress)
    warn(made.warnings)
    show(
        made,
        as_json,
        f"Saved {counted(made.files, 'file')} in {made.path} ({megabytes(made.bytes)}).",
    )
    if with_keys:
        tell("It holds your API keys and sign-ins, unencrypted. Keep it private.")
    elif made.left_out:
        tell(f"Left out, unless you give --with-keys: {', '.join(made.left_out)}.")
    if made.path.is_relative_to(workspace.home):
        tell("It is inside the workspace: copy it to another disk.")


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or a copy of the database.")],
    check: Annotated[
        bool, typer.Option("--check", help="Only verify it, and change nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Put a backup in the workspace's place. What was there is kept."""
    from operations.data.backup import restore as restoring

    workspace = _open_despite_bad_settings()
    with _bar("Verifying" if check else "Restoring") as progress:
        done = (restoring.check_backup if check else restoring.restore)(workspace, file, progress)
    what = counted(done.files, "file") if done.is_whole else "the database"
    what += f" of {workspace.settings.local_time(done.made_at):%Y-%m-%d %H:%M}"
    if not isinstance(done, restoring.Restored):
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


def _open_despite_bad_settings() -> Workspace:
    """A damaged `.env` must not stand in the way of saving or replacing it."""
    from inkreel.settings import Settings
    from models.workspace import Workspace

    try:
        return Workspace()
    except InvalidInput:
        return Workspace(settings=Settings.model_construct())


@contextmanager
def _bar(label: str) -> Iterator[Progress]:
    from rich.console import Console
    from rich.progress import Progress as Bars

    console = Console(stderr=True)
    with Bars(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bars:
        bar = bars.add_task(label, total=None)
        yield lambda done, total: bars.update(bar, completed=done, total=total)
