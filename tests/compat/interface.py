"""What programs rely on, as facts: `python -m tests.compat.interface` records the new ones.

A fact is a line, `thing | detail`. None may go, except that something `needs` an argument; that
kind may not be new instead.
"""

import asyncio
import dataclasses
import inspect
import json
import re
import sys
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, get_args, get_origin

import typer
import yaml
from pydantic import BaseModel

from inkreel.machine import BUNDLE
from inkreel.settings import Settings
from models.tables import Run
from tests.compat.tour import tour
from ui import api
from ui.cli.audit import commands_of
from ui.cli.main import app
from ui.mcp.server import build_server

SNAPSHOT = Path(__file__).with_name("interface.txt")
_RUN_FIELDS = ("state", "warnings", "made", "seconds")
_JSON_TYPES = {
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    list: "list",
    dict: "object",
}


def recorded():
    return set(SNAPSHOT.read_text("utf-8").splitlines())


def breaks(before, now):
    things = {fact.partition(" | ")[0] for fact in before}
    gone = [f"gone: {fact}" for fact in before - now if " | needs " not in fact]
    demanded = [
        f"new: {fact}"
        for fact in now - before
        if " | needs " in fact and fact.partition(" | ")[0] in things
    ]
    return sorted(gone + demanded)


def declared():
    """Return the facts that can be read off the code."""
    return {*_python(), *_commands(), *_tools(), *_settings(), *_addresses(), *_deployments()}


def printed(results):
    """Return the shapes of the tour's JSON."""
    return {f"json {command} | {fact}" for command, result in results for fact in _shape(result)}


def _python():
    yield from (f"python Run | has {name}" for name in _RUN_FIELDS if name in Run.model_fields)
    for name in api.__all__:
        thing, head = getattr(api, name), f"python {name} |"
        yield f"{head} exists"
        if not inspect.isclass(thing):
            yield from (f"{head} {fact}" for fact in _signature(thing))
        elif issubclass(thing, Enum):
            yield from (f"{head} has {member.name} = {member.value!r}" for member in thing)
        elif issubclass(thing, Exception):
            yield from (f"{head} extends {base.__name__}" for base in thing.__mro__[1:-2])
        elif issubclass(thing, BaseModel):
            for field, about in thing.model_fields.items():
                yield f"{head} has {field}"
                yield from [f"{head} needs {field}"] * about.is_required()
        else:
            fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
            names = [*(field.name for field in fields), *getattr(thing, "_fields", ())]
            yield from (f"{head} has {field}" for field in names)
            if not any(
                thing.__name__ in str(f.__annotations__.get("return")) for f in _functions()
            ):
                yield from (f"{head} {fact}" for fact in _signature(thing))


def _functions():
    return filter(inspect.isfunction, (getattr(api, name) for name in api.__all__))


def _signature(function):
    for place, (name, parameter) in enumerate(inspect.signature(function).parameters.items(), 1):
        yield f"takes {name}" + f" in place {place}" * (
            parameter.kind is not parameter.KEYWORD_ONLY
        )
        if parameter.default is parameter.empty:
            yield f"needs {name}"
        elif isinstance(parameter.default, bool | int | float | str) and parameter.default != "":
            yield f"defaults {name} to {parameter.default}"


def _commands():
    for name, command in commands_of(typer.main.get_command(app)):
        head, place = f"command {name} |", 0
        yield f"{head} exists"
        for parameter in command.params:
            if parameter.param_type_name == "argument":
                spellings = [f"argument {(place := place + 1)}"]
            else:
                spellings = [*parameter.opts, *parameter.secondary_opts]
            yield from (f"{head} takes {spelling}" for spelling in spellings)
            label = f"{head} {spellings[0]}"
            yield from (f"{label} may be {c}" for c in _choices(parameter))
            yield from [f"{label} repeats"] * bool(parameter.multiple or parameter.nargs == -1)
            if parameter.required:
                yield f"{head} needs {spellings[0]}"
            elif parameter.default not in (None, False, ""):
                yield f"{label} defaults to {parameter.default}"


def _choices(parameter):
    kind = parameter.type_descriptor.annotation
    if inspect.isclass(kind) and issubclass(kind, Enum):
        return [member.value for member in kind]
    return get_args(kind) if get_origin(kind) is Literal else []


def _tools():
    for tool in asyncio.run(build_server().list_tools()):
        head, schema = f"tool {tool.name} |", tool.input_schema
        yield f"{head} exists"
        yield from (f"{head} needs {name}" for name in schema.get("required", ()))
        for name, field in schema["properties"].items():
            yield from (f"{head} takes {name} as {kind}" for kind in _kinds(field, schema))


def _kinds(field, schema):
    if "$ref" in field:
        field = schema["$defs"][field["$ref"].rpartition("/")[2]]
    if "anyOf" in field:
        return [kind for one in field["anyOf"] for kind in _kinds(one, schema)]
    return map(json.dumps, field["enum"]) if "enum" in field else [field["type"]]


def _settings():
    for name, field in Settings.model_fields.items():
        head = f"setting {field.validation_alias or f'INKREEL_{name.upper()}'} |"
        yield f"{head} exists"
        yield from [f"{head} defaults to {field.default}"] * (field.default is not None)


def _addresses():
    """From the source, since these files draw the app when they are imported."""
    source = "".join(
        (BUNDLE / "ui/app" / name).read_text("utf-8") for name in ("main.py", "server.py")
    )
    for path in re.findall(r'\b(?:page\("|Route\("/)([\w-]+)"', source):
        yield f"address /{path} | exists"


def _deployments():
    from prefect.utilities.importtools import import_object

    for deployment in yaml.safe_load((BUNDLE / "prefect.yaml").read_bytes())["deployments"]:
        flow = import_object(deployment["entrypoint"])
        head = f"deployment {flow.name}/{deployment['name']} |"
        yield f"{head} exists"
        yield from (f"{head} takes {name}" for name in flow.parameters.properties)
        yield from (f"{head} needs {name}" for name in flow.parameters.required)


def _shape(value, path="$"):
    yield f"has {path}" if value is None else f"has {path}: {_JSON_TYPES[type(value)]}"
    if isinstance(value, list):
        for item in value:
            yield from _shape(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _shape(item, f"{path}.{key}")


def main():
    with TemporaryDirectory() as folder:
        now = declared() | printed(tour(Path(folder)))
    if broken := breaks(recorded(), now):
        sys.exit("\n".join(["These would break a released program:", *broken]))
    SNAPSHOT.write_text("".join(f"{fact}\n" for fact in sorted(now)), "utf-8", newline="\n")


if __name__ == "__main__":
    main()
