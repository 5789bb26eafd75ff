"""`export bookstore`, `export studio`, `import-data` and `sync`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from inkreel.text.quantities import counted
from ui.cli.common import inform, open_workspace, show, warn
from ui.cli.options import AsJson

Out = Annotated[Path, typer.Option(metavar="FILE", help="The JSON file to write.")]

_CONFLICTS_SHOWN = 20


def bookstore(out: Out, as_json: AsJson = False) -> None:
    """Every book with its drafts, plans, canon and wiki, as JSON for `import-data`."""
    _export("bookstore", out, as_json)


def studio(out: Out, as_json: AsJson = False) -> None:
    """Every project and episode, without the media, as JSON for `import-data`."""
    _export("studio", out, as_json)


def import_data(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `export` wrote.")],
    force: Annotated[
        bool, typer.Option("--force", help="In a conflict, take the file's side.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Take in an exported bookstore or studio. A conflict stops all of it."""
    from operations.data.json_export.import_data import import_records

    result = import_records(open_workspace(), file, force=force)
    warn(result.warnings)
    _print_conflicts(result.conflicts)
    if not result.imported:
        show(result, as_json)
        inform(
            f"Error: {counted(len(result.conflicts), 'conflict')}, so nothing was changed. With "
            "--force the file's side is taken, and the words that are here are kept as history."
        )
        raise typer.Exit(1)
    lines = [f"Added {_counts(result.added)}."] if result.added else []
    if result.kept:
        lines.append(f"Took the file's side. What was here is in {result.kept}")
    show(result, as_json, *(lines or ["The file holds nothing that the workspace lacks."]))


def sync(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that both sides reach.")],
    side: Annotated[
        Literal["author", "server"] | None,
        typer.Option("--as", help="This workspace's side, from now on."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Send what is published to a server, and bring back what its visitors read and asked."""
    from models.tables.sync import SyncSide
    from operations.data.sync import round_trip

    result = round_trip.sync(open_workspace(), folder, side=SyncSide(side) if side else None)
    warn(result.warnings)
    _print_conflicts(result.conflicts)
    lines = []
    if result.sent:
        what = "is published" if result.side is SyncSide.AUTHOR else "visitors read and asked"
        lines.append(f"Sent what {what}.")
    if result.received:
        lines.append("Received what is published.")
    if result.questions or result.reads:
        questions, reads = counted(result.questions, "question"), counted(result.reads, "read")
        lines.append(f"Collected {questions}, {reads}.")
    show(result, as_json, *(lines or ["Nothing has changed."]))
    if result.conflicts:
        raise typer.Exit(1)


def _export(kind: str, out: Path, as_json: bool) -> None:
    from operations.data.json_export.export import export_records

    result = export_records(open_workspace(), kind, out)
    line = f"Wrote {_counts(result.records) or 'no records'} to {result.file}"
    show(result, as_json, line if result.changed else f"{result.file} is up to date.")


def _counts(records: dict[str, int]) -> str:
    return counted(sum(records.values()), "record") if records else ""


def _print_conflicts(conflicts: list[str]) -> None:
    for conflict in conflicts[:_CONFLICTS_SHOWN]:
        inform(f"Conflict: {conflict}")
    if len(conflicts) > _CONFLICTS_SHOWN:
        inform(f"And {len(conflicts) - _CONFLICTS_SHOWN} more, which --json lists.")
