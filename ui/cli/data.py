"""Moving records between workspaces."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ui.cli.common import AsJson, counted, open_workspace, show, tell, warn
from ui.cli.export import export_app

commands = typer.Typer()

Out = Annotated[Path, typer.Option(metavar="FILE", help="The JSON file to write.")]

_CONFLICTS_SHOWN = 20


class WhichSide(StrEnum):
    AUTHOR = "author"
    SERVER = "server"


@export_app.command()
def bookstore(out: Out, as_json: AsJson = False) -> None:
    """Every book with its drafts, plans, canon and wiki, as JSON for `import-data`."""
    _export("bookstore", out, as_json)


@export_app.command()
def studio(out: Out, as_json: AsJson = False) -> None:
    """Every project and episode, without the media, as JSON for `import-data`."""
    _export("studio", out, as_json)


@commands.command()
def import_data(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `export` wrote.")],
    force: Annotated[
        bool, typer.Option("--force", help="In a conflict, take the file's side.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Take in an exported bookstore or studio. A conflict stops all of it."""
    from operations.data.json_export.import_data import import_records

    done = import_records(open_workspace(), file, force=force)
    warn(done.warnings)
    _tell_conflicts(done.conflicts)
    if not done.imported:
        show(done, as_json)
        tell(
            f"Error: {counted(len(done.conflicts), 'conflict')}, so nothing was changed. With "
            "--force the file's side is taken, and the words that are here are kept as history."
        )
        raise typer.Exit(1)
    said = [f"Added {_counts(done.added)}."] if done.added else []
    said += [f"Took the file's side. What was here is in {done.kept}"] if done.kept else []
    show(done, as_json, *(said or ["The file holds nothing that the workspace lacks."]))


@commands.command()
def sync(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that both sides reach.")],
    side: Annotated[
        WhichSide | None, typer.Option("--as", help="This workspace's side, from now on.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Send what is published to a server, and bring back what its visitors read and asked."""
    from models.tables.sync import SyncSide
    from operations.data.sync import round_trip

    done = round_trip.sync(open_workspace(), folder, side=SyncSide(side) if side else None)
    warn(done.warnings)
    _tell_conflicts(done.conflicts)
    is_author = done.side is SyncSide.AUTHOR
    sent = "Sent what is published." if is_author else "Sent what visitors read and asked."
    said = [sent] * done.sent + ["Received what is published."] * done.received
    if done.questions or done.reads:
        said += [f"Collected {counted(done.questions, 'question')}, {counted(done.reads, 'read')}."]
    show(done, as_json, *(said or ["Nothing has changed."]))
    if done.conflicts:
        raise typer.Exit(1)


def _export(kind: str, out: Path, as_json: bool) -> None:
    from operations.data.json_export.export import export_records

    done = export_records(open_workspace(), kind, out)
    said = f"Wrote {_counts(done.records) or 'no records'} to {done.file}"
    show(done, as_json, said if done.changed else f"{done.file} is up to date.")


def _counts(records: dict[str, int]) -> str:
    return counted(sum(records.values()), "record") if records else ""


def _tell_conflicts(conflicts: list[str]) -> None:
    for conflict in conflicts[:_CONFLICTS_SHOWN]:
        tell(f"Conflict: {conflict}")
    if len(conflicts) > _CONFLICTS_SHOWN:
        tell(f"And {len(conflicts) - _CONFLICTS_SHOWN} more, which --json lists.")
