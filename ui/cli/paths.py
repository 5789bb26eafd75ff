"""Expanding `~` and wildcards in paths, which the shells of Windows leave to the program."""

import glob
from pathlib import Path
from typing import Any

import typer

from ui.cli.audit import commands_of


def expand_paths(group: Any) -> None:
    """Make every command expand its paths. Other arguments, such as a title, stay as typed."""
    for _, command in commands_of(group):
        _expand_before_invoking(command)


def _expand_before_invoking(command: Any) -> None:
    invoke = command.invoke

    def invoke_expanded(context: typer.Context) -> Any:
        context.params = {name: _expanded(value) for name, value in context.params.items()}
        return invoke(context)

    command.invoke = invoke_expanded


def _expanded(value: object) -> object:
    if isinstance(value, Path):
        matches = _matches(value)
        return matches[0] if len(matches) == 1 else value
    if isinstance(value, list | tuple) and value and isinstance(value[0], Path):
        return [match for path in value for match in _matches(path)]
    return value


def _matches(path: Path) -> list[Path]:
    """Return the files that a path names, or else the path itself."""
    if path.parts[:1] == ("~",):  # but not a name such as Word's "~$draft.docx"
        path = path.expanduser()
    pattern = str(path).replace("[", "[[]")  # on Windows only * and ? are wildcards
    names = glob.glob(pattern)  # noqa: PTH207 (Path.glob takes no absolute pattern)
    return sorted(map(Path, names)) or [path]
