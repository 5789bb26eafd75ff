"""`export`: a book's locked chapters, out of the workspace."""

from pathlib import Path
from typing import Annotated

import typer

from ui.cli.common import AsJson, BookSlug, counted, open_workspace, show, warn

export_app = typer.Typer(help="Write a book's locked chapters as a file.", no_args_is_help=True)


@export_app.command()
def epub(
    book: BookSlug,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The EPUB to write.")],
    as_json: AsJson = False,
) -> None:
    """An EPUB 3, with title page, contents and cover."""
    from operations.exporting import export_epub

    exported = export_epub(open_workspace(), book, out)
    warn(exported.warnings)
    show(exported, as_json, f"Wrote {counted(exported.chapters, 'chapter')} to {exported.file}")
