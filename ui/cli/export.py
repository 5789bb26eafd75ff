"""The `export` group, with `epub` and `short`."""

from pathlib import Path
from typing import Annotated

import typer

from ui.cli.common import AsJson, BookSlug, ChapterNumber, counted, open_workspace, show, warn

export_app = typer.Typer(
    help="Write a book, a short, a soundtrack, the site or the records as files.",
    no_args_is_help=True,
)


@export_app.command()
def epub(
    book: BookSlug,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The EPUB to write.")],
    as_json: AsJson = False,
) -> None:
    """An EPUB 3, with title page, contents and cover."""
    from operations.editions.epub import export_epub

    exported = export_epub(open_workspace(), book, out)
    warn(exported.warnings)
    show(exported, as_json, f"Wrote {counted(exported.chapters, 'chapter')} to {exported.file}")


@export_app.command()
def short(
    book: BookSlug,
    chapter: ChapterNumber,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The MP4 to write.")],
    scene: Annotated[int, typer.Option(metavar="N", help="The scene to cut it from.")] = 1,
    sentence: Annotated[int, typer.Option(metavar="K", help="The sentence to start with.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Under a minute of one scene, upright, with its captions burned in."""
    from operations.editions.shorts import export_short
    from operations.episodes.status import episode_id_of

    workspace = open_workspace()
    cut = export_short(workspace, episode_id_of(workspace, book, chapter), scene, sentence, out)
    show(cut, as_json, f"Wrote {cut.seconds:.0f} seconds of scene {scene} to {cut.video}")
