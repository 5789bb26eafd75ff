"""`export audiobook` and `export kdp`."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from inkreel.errors import InvalidInput
from ui.cli.common import (
    AsJson,
    BookSlug,
    PayAgain,
    asking_to_pay,
    counted,
    open_workspace,
    show,
    warn,
)
from ui.cli.export import export_app

commands = typer.Typer()


@export_app.command()
def audiobook(
    book: BookSlug,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The M4B to write.")],
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Only say what is missing and what it costs.")
    ] = False,
    update: Annotated[
        bool,
        typer.Option("--update-speech", help="Narrate again what Piper reads differently today."),
    ] = False,
    pay_again: PayAgain = False,
    as_json: AsJson = False,
) -> None:
    """An M4B, with chapter marks and cover. It narrates only what has not been narrated."""
    from models.tables import Run
    from operations.editions.audiobook import (
        check_destination,
        export_audiobook,
        start_audiobook,
        update_speech,
    )
    from operations.runs.queue import wait_for_run
    from ui.cli.progress import watched_runner

    if estimate and update:
        raise InvalidInput("--estimate changes nothing, so it does not go with --update-speech.")
    if estimate:
        _show_estimate(book, as_json)
        return
    check_destination(workspace := open_workspace(), book, out)
    if update:
        update_speech(workspace, book)

    def make(pay_again: bool) -> Run | None:
        with watched_runner(workspace) as runner:
            run_id = start_audiobook(workspace, runner, book, pay_again=pay_again)
            return wait_for_run(workspace, run_id, runner) if run_id else None

    exported = export_audiobook(workspace, book, out, asking_to_pay(make, pay_again))
    warn(exported.warnings)
    spoken, length = exported.made["narration"], timedelta(seconds=round(exported.duration))
    show(
        exported,
        as_json,
        f"Narrated {counted(spoken, 'passage')}." if spoken else "Nothing had to be narrated.",
        f"Wrote {counted(exported.chapters, 'chapter')}, {length} long, to {exported.file}",
    )


@export_app.command()
def kdp(
    book: BookSlug,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")],
    blurb: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Instead of the book's blurb.")
    ] = None,
    keyword: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="Instead of the book's keywords. Up to seven times."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """What Amazon's form asks for: EPUB, cover, blurb and keywords. It costs nothing."""
    from operations.editions.kdp import export_kdp

    gathered = export_kdp(open_workspace(), book, out, blurb=blurb, keywords=keyword or ())
    warn(gathered.warnings)
    names = ", ".join(path.name for path in gathered.files)
    show(gathered, as_json, f"Wrote {names} to {gathered.folder}", "Begin with form.txt.")


def _show_estimate(slug: str, as_json: bool) -> None:
    from operations.editions.audiobook import describe_audiobook

    found = describe_audiobook(open_workspace(), slug)
    warn(found.warnings)
    is_priced = all(item.dollars is not None for item in found.estimate.items)
    warnings = [*found.warnings, *found.estimate.quota_warnings]
    result = {"book": slug, "characters": found.unspoken_characters, "warnings": warnings}
    show(
        result | {"dollars": found.estimate.total if is_priced else None},
        as_json,
        f"To narrate: {counted(found.unspoken_characters, 'character')}.",
        found.estimate.sentence or "It costs nothing.",
    )
