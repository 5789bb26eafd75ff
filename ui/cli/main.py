"""The `inkreel` command."""

import io
import logging
import sys

import typer

from inkreel.errors import InkreelError
from inkreel.machine import share_one_heap
from ui.cli import (
    agents,
    assistants,
    backup,
    books,
    canon,
    cast,
    commissions,
    data,
    editions,
    episodes,
    export,
    lint,
    make,
    manuscripts,
    markets,
    memory,
    narration,
    pictures,
    publishing,
    runs,
    scenes,
    setup,
    system,
    writing,
    youtube,
)
from ui.cli.audit import record_commands
from ui.cli.common import tell
from ui.cli.paths import expand_paths
from ui.user_errors import in_plain_words

app = typer.Typer(
    help="One author's story studio: a chapter in, a narrated, illustrated, scored video out.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(make.demo)
app.command()(make.make)
app.command("import")(manuscripts.import_manuscript)
app.command()(manuscripts.lock)
app.command()(commissions.commission)
app.command()(commissions.arc)
app.command()(commissions.adopt)
app.command()(commissions.plan)
app.command()(commissions.replan)
app.command()(writing.write)
app.command()(writing.rewrite)
app.command()(writing.feedback)
app.command()(writing.context)
app.command()(writing.craft)
app.command()(writing.refresh_style)
app.command()(commissions.unseal)
app.command()(commissions.world)
app.command()(canon.check)
app.command()(canon.findings)
app.command()(canon.settle)
app.command()(episodes.produce)
app.command()(episodes.status)
app.command()(episodes.approve)
app.command()(episodes.reject)
app.command()(scenes.scene)
app.command()(scenes.project)
app.command()(cast.cast)
app.command()(lint.lint)
app.command()(memory.search)
app.command()(memory.embed)
app.command()(scenes.tidy)
app.command()(runs.up)
app.command()(runs.worker)
app.command()(runs.queue)
app.command()(runs.runs)
app.command()(runs.cancel)
app.command()(setup.init)
app.command()(system.doctor)
app.command()(system.models)
app.command()(system.estimate)
app.command()(system.spending)
for module in (
    narration,
    youtube,
    editions,
    agents,
    markets,
    publishing,
    data,
    backup,
    assistants,
):
    app.add_typer(module.commands)
app.add_typer(setup.setup_app, name="setup")
app.add_typer(canon.claims_app, name="claims")
app.add_typer(canon.canon_app, name="canon")
app.add_typer(books.book_app, name="book")
app.add_typer(books.chapter_app, name="chapter")
app.add_typer(pictures.picture_app, name="picture")
app.add_typer(export.export_app, name="export")


class _Telling(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def main() -> None:
    share_one_heap()
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    library = logging.getLogger("inkreel")
    library.handlers, library.propagate = [_Telling()], False
    library.setLevel(logging.INFO)
    record_commands(group := typer.main.get_command(app))
    if sys.platform == "win32":
        expand_paths(group)
    try:
        with in_plain_words():
            # On Windows, Typer would expand *, ~, %NAME% and $NAME in a title or a premise.
            group(prog_name="inkreel", windows_expand_args=False)
    except InkreelError as error:
        tell(f"Error: {error}")
        sys.exit(1)
