"""The MCP server, and the ledger."""

from contextlib import suppress
from typing import Annotated

import typer

from ui.cli.common import AsJson, columns, open_workspace, show

commands = typer.Typer()


@commands.command()
def mcp() -> None:
    """Offer the workspace to an assistant: MCP on standard input and output."""
    from ui.mcp.server import build_server

    with suppress(KeyboardInterrupt):
        build_server().run("stdio")


@commands.command()
def ledger(
    limit: Annotated[int, typer.Option(min=1, help="How many of the latest.")] = 30,
    face: Annotated[str | None, typer.Option(help="cli, mcp, app, chat or schedule.")] = None,
    who: Annotated[str | None, typer.Option(help="owner, visitor or an agent's name.")] = None,
    troubles: Annotated[
        bool, typer.Option("--troubles", help="Only what was refused, failed or interrupted.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List who did what, through which face, and how it ended. The newest comes first."""
    from operations.access.audit_log import read_ledger

    workspace = open_workspace()
    lines = read_ledger(workspace, limit, who=who, face=face, troubles=troubles)
    rows = [
        (
            f"{workspace.settings.local_time(line.at):%Y-%m-%d %H:%M:%S}",
            *(line.who, line.face, line.what, line.outcome, line.time_in_words),
            ": ".join(filter(None, [line.details_in_words, line.error])),
        )
        for line in lines
    ]
    show(lines, as_json, *columns(rows) or ["The ledger has no such rows."])
