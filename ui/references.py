"""Write the references of commands, MCP tools and settings: `python -m ui.references FOLDER`."""

import asyncio
import sys
from collections.abc import Iterator, Sequence
from inspect import cleandoc
from pathlib import Path
from typing import Any

import typer

from inkreel import files
from inkreel.settings import Settings, variable_name
from ui.cli.audit import commands_of
from ui.cli.main import COMMANDS_BY_JOB, app
from ui.mcp.server import TOOLBOXES, build_server

_NOTICE = "This page is generated from the code by `make docs`."
# The first field of each group in `Settings`, and the group's heading.
_SETTING_GROUPS = {
    "llm": "Providers",
    "gemini_api_key": "Keys and addresses",
    "ace_step_url": "Music servers",
    "monthly_cap": "Spending caps",
    "frame_size": "Episodes",
    "languages": "Writing",
    "site_title": "Publishing and sign-in",
    "episodes_at_once": "The stack",
    "time_zone": "Other settings",
}


def references() -> dict[str, str]:
    """Return each page by its file's name."""
    pages = {"commands.md": _commands(), "tools.md": _tools(), "settings.md": _settings()}
    return {name: "\n\n".join(blocks) + "\n" for name, blocks in pages.items()}


def _commands() -> Iterator[str]:
    commands = dict(commands_of(typer.main.get_command(app)))
    names_by_job = {
        job: [name for word in words for name in commands if name.split()[0] == word]
        for job, words in COMMANDS_BY_JOB.items()
    }
    yield "# Commands"
    yield (
        f"{_NOTICE} All commands but `up`, `worker` and `mcp` take `--json`. Standard output then "
        "holds only the result, and progress and warnings go to standard error. A mistake gives "
        "one message and exit code 1, or 2 for a wrong option. A command asks questions only at a "
        "terminal; elsewhere it names the option that answers them. `inkreel --version` prints "
        "the version."
    )
    contents = [(job, ", ".join(map(_link, names))) for job, names in names_by_job.items()]
    yield _table(("Job", "Commands"), contents)
    for job, names in names_by_job.items():
        yield f"## {job}"
        for name in names:
            yield from _command(name, commands[name])


def _link(heading: str) -> str:
    return f"[{heading}](#{heading.replace(' ', '-')})"


def _command(name: str, command: Any) -> Iterator[str]:
    context = typer.Context(command, info_name=name)
    rows, usage = [], ["inkreel", name]
    for parameter in command.params:
        record = parameter.get_help_record(context)
        if not record:
            continue
        if parameter.name == "as_json":
            usage.append("[--json]")
            continue
        spelling, meaning = record
        is_argument = parameter.param_type_name == "argument"
        if is_argument:
            usage += [piece.strip("{}") for piece in parameter.get_usage_pieces(context)]
            spelling = spelling.removesuffix(" <str>")
        elif parameter.required:
            usage.append(spelling)
        if parameter.help or not is_argument:
            rows.append((f"`{spelling}`", " ".join(meaning.split())))
    yield f"### {name}"
    yield f"`{' '.join(usage)}`"
    yield cleandoc(command.help or "")
    if rows:
        yield _table(("Argument", "Meaning"), rows)


def _tools() -> Iterator[str]:
    """Describe the MCP tools from the schemas that a client is sent."""
    offered = {tool.name: tool for tool in asyncio.run(build_server().list_tools())}
    yield "# MCP tools"
    yield f"{_NOTICE} [The guide](../guides/assistants.md) says how to connect and follow a run."
    for heading, toolbox in TOOLBOXES.items():
        yield f"## {heading}"
        for tool in (offered[one.name] for one in toolbox):
            schema = tool.input_schema
            required = schema.get("required", ())
            rows = [
                (
                    f"`{name}`",
                    _type_name(field, schema),
                    "required" if name in required else _default(field["default"]),
                    field["description"],
                )
                for name, field in schema["properties"].items()
            ]
            yield f"### {tool.name}"
            yield tool.description or ""
            if rows:
                yield _table(("Argument", "Kind", "Default", "Meaning"), rows)


def _settings() -> Iterator[str]:
    yield "# Settings"
    yield (
        f"{_NOTICE} Give a setting as an environment variable, or as a `NAME=value` line in the "
        "[workspace](workspace.md)'s `.env` file. The environment wins over the file, and an empty "
        "value counts as unset. `INKREEL_HOME` names the workspace, so only the environment can "
        "give it. The [glossary](../glossary.md) explains the terms."
    )
    groups: dict[str, list[tuple[str, str, str]]] = {}
    for name, field in Settings.model_fields.items():
        if name in _SETTING_GROUPS:
            rows = groups[_SETTING_GROUPS[name]] = []
        meaning = " ".join((field.description or "").split())
        rows.append((f"`{variable_name(name)}`", _default(field.default), meaning))
    for heading, rows in groups.items():
        yield f"## {heading}"
        yield _table(("Setting", "Default", "Meaning"), rows)


def _type_name(field: dict[str, Any], schema: dict[str, Any]) -> str:
    if "$ref" in field:
        return _type_name(schema["$defs"][field["$ref"].rpartition("/")[2]], schema)
    if "anyOf" in field:
        return " or ".join(
            _type_name(one, schema) for one in field["anyOf"] if one != {"type": "null"}
        )
    if "enum" in field:
        return ", ".join(f"`{choice}`" for choice in field["enum"])
    if field["type"] == "array":
        return f"list of {_type_name(field['items'], schema)}"
    span = " from {minimum:g} to {maximum:g}".format(**field) if "maximum" in field else ""
    return f"{field['type']}{span}"


def _default(value: object) -> str:
    if isinstance(value, bool):
        return f"`{str(value).lower()}`"
    return "" if value in (None, "") else f"`{value}`"


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])


if __name__ == "__main__":
    for file_name, page in references().items():
        files.write_text(Path(sys.argv[1]) / file_name, page)
