"""Recording every command in the audit log, and `ledger`, which shows that log."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

from inkreel.errors import InvalidInput
from inkreel.files import NOT_A_CHARACTER
from ui.calls import as_user_errors, audited_as_owner
from ui.cli.common import columns, open_workspace, show
from ui.cli.options import AsJson


def commands_of(group: Any, *path: str) -> Iterator[tuple[str, Any]]:
    """Yield every command below a group, with the words that call it."""
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands_of(command, *path, name)
        else:
            yield " ".join([*path, name]), command


def record_commands(group: Any) -> None:
    for name, command in commands_of(group):
        _record(name, command)


def _record(name: str, command: Any) -> None:
    parse, invoke = command.parse_args, command.invoke

    def parse_recorded(context: typer.Context, arguments: list[str]) -> Any:
        try:
            return parse(context, arguments)
        except typer.TyperException:
            with audited_as_owner("cli", name) as entry:
                # The parser's message quotes what was typed, which may be anything.
                entry.refuse("Its arguments could not be read.")
            raise

    def invoke_recorded(context: typer.Context) -> Any:
        with audited_as_owner("cli", name) as entry, as_user_errors():
            arguments = _given_arguments(command, context)
            entry.take_arguments(arguments)
            _require_text(arguments)
            try:
                return invoke(context)
            except typer.Exit as ending:
                entry.exit_with(ending.exit_code)
                raise
            except (typer.Abort, EOFError):
                entry.end_by(KeyboardInterrupt())
                raise
            except typer.TyperException:
                entry.refuse("Its arguments could not be used.")
                raise

    command.parse_args, command.invoke = parse_recorded, invoke_recorded


def _require_text(arguments: dict[str, object]) -> None:
    """Refuse words that are not UTF-8. A path may hold any bytes."""
    for name, given in arguments.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if isinstance(value, str) and NOT_A_CHARACTER.search(value):
                raise InvalidInput(
                    f"What was given for “{name.replace('_', '-')}” is not UTF-8 text. "
                    "Set the terminal to UTF-8, and type it again."
                )


def _given_arguments(command: Any, context: typer.Context) -> dict[str, object]:
    """Return the arguments that differ from their defaults, by the names that the user knows."""
    return {
        max(parameter.opts, key=len).lstrip("-").replace("-", "_"): value
        for parameter in command.params
        if parameter.name != "as_json"
        and (value := context.params.get(parameter.name)) != parameter.default
    }


def ledger(
    limit: Annotated[int, typer.Option(min=1, help="How many of the latest.")] = 30,
    face: Annotated[str | None, typer.Option(help="cli, mcp, app, chat or schedule.")] = None,
    who: Annotated[str | None, typer.Option(help="owner, visitor or an agent's name.")] = None,
    troubles: Annotated[
        bool, typer.Option("--troubles", help="Only what was refused, failed or interrupted.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List who did what, through which interface, and how it ended. The newest comes first."""
    from operations.access.audit_log import read_audit_log

    workspace = open_workspace()
    lines = read_audit_log(workspace, limit, who=who, face=face, troubles=troubles)
    rows = [
        (
            f"{workspace.settings.local_time(line.at):%Y-%m-%d %H:%M:%S}",
            line.who,
            line.face,
            line.what,
            line.outcome,
            line.time_in_words,
            ": ".join(filter(None, [line.details_in_words, line.error])),
        )
        for line in lines
    ]
    show(lines, as_json, *columns(rows, if_empty="The ledger has no such rows."))
