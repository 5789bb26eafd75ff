"""What all commands share: how they print, ask, and wait for a run.

Commands import operations inside their bodies, so that none loads what another needs.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

import typer

from inkreel.errors import CostNotAccepted, InvalidInput
from ui.json_results import to_json

if TYPE_CHECKING:
    from models.tables import Run
    from models.workspace import Workspace
    from operations.runs.runner import Runner

Member = TypeVar("Member", bound=StrEnum)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_READ_BYTES = 1 << 16
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def open_workspace() -> Workspace:
    from models.workspace import Workspace

    return Workspace()


def show(result: object, as_json: bool, *lines: str) -> None:
    """Print the result as JSON, or else the lines that say it in words."""
    if as_json:
        print(to_json(result), flush=True)
    elif lines:
        print(_CONTROL.sub("", "\n".join(lines)), flush=True)


def inform(message: str) -> None:
    """Print a message on standard error, which keeps it apart from the result."""
    print(_CONTROL.sub("", message), file=sys.stderr, flush=True)


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def input_lines() -> Iterator[list[str]]:
    """Yield standard input's lines as they come: a file's in bulk, and a typed one at once."""
    from inkreel.files import decode_text

    pending = bytearray()
    while True:
        chunk = sys.stdin.buffer.read1(_READ_BYTES)  # type: ignore[union-attr]
        pending += chunk
        # The second is a newline in UTF-16, as PowerShell writes it.
        if pending and (not chunk or pending.endswith((b"\n", b"\n\0"))):
            yield decode_text(bytes(pending), "The input").removesuffix("\n").split("\n")
            pending.clear()
        if not chunk:
            return


def with_cost_prompt(change: Callable[..., Result], pay_again: bool) -> Result:
    """Call `change`. If it would pay again for earlier work, ask at the terminal and repeat it."""
    try:
        return change(pay_again=pay_again)
    except CostNotAccepted as refusal:
        if not has_terminal():
            raise
        inform(refusal.consequences)
    typer.confirm("Pay again?", abort=True, err=True)
    return change(pay_again=True)


def run_and_wait(
    workspace: Workspace,
    start: Callable[Concatenate[Workspace, Runner, Arguments], int | None],
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Run | None:
    """Call an operation that may start a run, and show the run's progress and warnings."""
    from ui.cli.progress import watched_runner

    with watched_runner(workspace) as runner:
        run = runner.follow(start(workspace, runner, *args, **kwargs))
    warn(run.warnings if run else [])
    return run


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        inform(f"Warning: {message}")


def confirm(consequences: str, question: str, how_to_agree: str) -> None:
    """Ask at a terminal. Without one, raise an error that says how to agree beforehand."""
    if not has_terminal():
        raise InvalidInput(f"{consequences} {how_to_agree}")
    inform(consequences)
    typer.confirm(question, abort=True, err=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that takes how much is done, and the total."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bars:
        bar = bars.add_task(label, total=None)
        yield lambda done, total: bars.update(bar, completed=done, total=total)


def columns(rows: Sequence[Sequence[object]], if_empty: str = "") -> list[str]:
    """Return the rows as lines of aligned columns."""
    if not rows and if_empty:
        return [if_empty]
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, map(str, row), widths)).rstrip() for row in rows]


def parse_choice(choices: type[Member], text: str, noun: str) -> Member:
    """Return the member of an enum that the text names."""
    try:
        return choices(text.strip().lower())
    except ValueError:
        names = ", ".join(choices)
        raise InvalidInput(f"There is no {noun} {text!r}. Use one of: {names}.") from None
