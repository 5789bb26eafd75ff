"""The command and tool references, written from the code: `python -m ui.references FOLDER`."""

import asyncio
import sys
from collections.abc import Iterator, Sequence
from inspect import cleandoc
from pathlib import Path
from typing import Any

import typer

from inkreel import files
from ui.cli.audit import commands_of
from ui.cli.main import app
from ui.mcp.server import TOOLBOXES, build_server

_NOTICE = "This page is generated from the code by `make docs`."


def references() -> dict[str, str]:
    """Return each page by its file's name."""
    pages = {"commands.md": _commands(), "tools.md": _tools()}
    return {name: "\n\n".join(blocks) + "\n" for name, blocks in pages.items()}


def _commands() -> Iterator[str]:
    commands = dict(sorted(commands_of(typer.main.get_command(app)), key=lambda named: named[0]))
    commands = {name: command for name, command in commands.items() if not command.hidden}
    yield "# Commands"
    yield f"{_NOTICE} With `--json`, a command prints only its result on standard output."
    yield ", ".join(f"[{name}](#{name.replace(' ', '-')})" for name in commands)
    for name, command in commands.items():
        context = typer.Context(command, info_name=name)
        rows, usage = [], ["inkreel", name]
        for parameter in command.params:
            if not (record := parameter.get_help_record(context)):
                continue
            if parameter.name == "as_json":
                usage.append("[--json]")
                continue
            if is_argument := parameter.param_type_name == "argument":
                usage += [piece.strip("{}") for piece in parameter.get_usage_pieces(context)]
            elif parameter.required:
                usage.append(record[0])
            if parameter.help or not is_argument:
                spelt = record[0].removesuffix(" <str>") if is_argument else record[0]
                rows.append((f"`{spelt}`", " ".join(record[1].split())))
        yield f"## {name}"
        yield f"`{' '.join(usage)}`"
        yield cleandoc(command.help or "")
        if rows:
            yield _table(("Argument", "Meaning"), rows)


def _tools() -> Iterator[str]:
    """From the schemas that a client is sent."""
    offered = {tool.name: tool for tool in asyncio.run(build_server().list_tools())}
    yield "# MCP tools"
    yield f"{_NOTICE} [Assistants](assistants.md) says how to connect and follow a run."
    for heading, toolbox in TOOLBOXES.items():
        yield f"## {heading}"
        for tool in (offered[one.name] for one in toolbox):
            schema = tool.input_schema
            rows = [
                (
                    f"`{name}`",
                    _kind(field, schema),
                    "required" if name in schema.get("required", ()) else _default(field),
                    field["description"],
                )
                for name, field in schema["properties"].items()
            ]
            yield f"### {tool.name}"
            yield tool.description or ""
            if rows:
                yield _table(("Argument", "Kind", "Default", "Meaning"), rows)


def _kind(field: dict[str, Any], schema: dict[str, Any]) -> str:
    if "$ref" in field:
        return _kind(schema["$defs"][field["$ref"].rpartition("/")[2]], schema)
    if "anyOf" in field:
        return " or ".join(_kind(one, schema) for one in field["anyOf"] if one != {"type": "null"})
    if "enum" in field:
        return ", ".join(f"`{choice}`" for choice in field["enum"])
    if field["type"] == "array":
        return f"list of {_kind(field['items'], schema)}"
    span = " from {minimum:g} to {maximum:g}".format(**field) if "maximum" in field else ""
    return f"{field['type']}{span}"


def _default(field: dict[str, Any]) -> str:
    return "" if field["default"] in (None, "") else f"`{str(field['default']).lower()}`"


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])


if __name__ == "__main__":
    for file_name, page in references().items():
        files.write_text(Path(sys.argv[1]) / file_name, page)
