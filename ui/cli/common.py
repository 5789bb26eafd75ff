"""What all commands share: their usual arguments, and how they print.

Commands import operations inside their bodies, so that none loads what another needs.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from inkreel.errors import CostNotAccepted, InvalidInput
from ui.json_results import in_json

if TYPE_CHECKING:
    from models.workspace import Workspace

Member = TypeVar("Member", bound=StrEnum)

AsJson = Annotated[bool, typer.Option("--json", help="Print only the result, as JSON.")]
BookSlug = Annotated[str, typer.Argument(metavar="BOOK", help="The book's short name.")]
ChapterNumber = Annotated[int, typer.Option("--chapter", metavar="N", help="The chapter's number.")]
Language = Annotated[
    str | None, typer.Option(metavar="CODE", help="The text's language, such as en or cs.")
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="A text file's encoding, such as windows-1250.")
]
PayAgain = Annotated[
    bool, typer.Option("--pay-again", help="Agree to pay again for work that this redoes.")
]
Result = TypeVar("Result")

_READ_BYTES = 1 << 16
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def open_workspace() -> Workspace:
    from models.workspace import Workspace

    return Workspace()


def show(result: object, as_json: bool, *lines: str) -> None:
    """Print the result as JSON, or else the lines that say it in words."""
    if as_json:
        print(in_json(result), flush=True)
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


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def columns(rows: Sequence[Sequence[object]], if_empty: str = "") -> list[str]:
    """Return the rows as lines of aligned columns."""
    if not rows and if_empty:
        return [if_empty]
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, map(str, row), widths)).rstrip() for row in rows]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def parse_choice(choices: type[Member], text: str, noun: str) -> Member:
    """Return the member of an enum that the text names."""
    try:
        return choices(text.strip().lower())
    except ValueError:
        names = ", ".join(choices)
        raise InvalidInput(f"There is no {noun} {text!r}. Use one of: {names}.") from None
