"""`bookstore`, `export site` and `password`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from inkreel.errors import InvalidInput
from inkreel.text.quantities import counted
from ui.cli.common import columns, input_lines, open_workspace, show, warn
from ui.cli.options import AsJson, BookSlug, ChapterNumber

shop_app = typer.Typer(help="Publish, schedule or withdraw chapters.")

Chapters = Annotated[
    str | None, typer.Option("--chapter", "--chapters", metavar="1-4,7", help="Which chapters.")
]
Every = Annotated[bool, typer.Option("--all", help="Every chapter.")]


@shop_app.command()
def publish(
    book: BookSlug,
    chapters: Chapters = None,
    every: Every = False,
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help="As 2030-01-31 18:00, in your time zone.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Let visitors read the locked text, now or from a later time."""
    from operations.publishing.releases import parse_time, publish_chapters

    when = None if at is None else parse_time(at)
    publish_chapters(open_workspace(), book, _numbers(chapters, every), when)
    status(book, as_json)


@shop_app.command()
def withdraw(
    book: BookSlug,
    chapters: Chapters = None,
    every: Every = False,
    schedule: Annotated[
        bool, typer.Option("--schedule", help="Only drop the schedule; what is out stays out.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Take chapters away from visitors."""
    from operations.publishing.releases import withdraw_chapters

    withdraw_chapters(open_workspace(), book, _numbers(chapters, every), only_schedule=schedule)
    status(book, as_json)


@shop_app.command()
def link(
    book: BookSlug,
    chapter: ChapterNumber,
    address: Annotated[str, typer.Argument(help="On YouTube. An empty one removes the link.")],
    as_json: AsJson = False,
) -> None:
    """Give a chapter the link to its episode."""
    from operations.publishing.releases import set_video_link

    stored = set_video_link(open_workspace(), book, chapter, address)
    show({"chapter": chapter, "video_url": stored}, as_json, stored or "The link is removed.")


@shop_app.command()
def status(book: BookSlug, as_json: AsJson = False) -> None:
    """Say which chapters visitors can read."""
    from models.queries.books import get_book
    from operations.publishing.releases import releases

    workspace = open_workspace()
    listed = releases(workspace, book)
    if get_book(workspace, book).archived:
        warn(["The book is archived, so visitors see none of it."])
    rows = [(f"Chapter {r.chapter}", r.in_words, r.video_url) for r in listed]
    show(list(map(asdict, listed)), as_json, *columns(rows))


def site(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    as_json: AsJson = False,
) -> None:
    """The published bookstore as static pages."""
    from operations.publishing.static_site import export_site

    exported = export_site(open_workspace(), out)
    warn(exported.warnings)
    line = f"Wrote {counted(exported.chapters, 'chapter')} to {exported.folder / 'index.html'}"
    show(exported, as_json, line)


def password(as_json: AsJson = False) -> None:
    """Set the owner's password. Without a terminal, it is read from standard input."""
    from operations.access.sign_in import password_setting
    from operations.providers.env_file import write_settings

    if sys.stdin.isatty():
        typed = typer.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        typed = next(input_lines(), [""])[0]
    done = write_settings(open_workspace(), password_setting(typed))
    warn(done.warnings)
    show({"file": done.file}, as_json, f"Its hash is in {done.file}. Every browser is signed out.")


def _numbers(chapters: str | None, every: bool) -> list[int] | None:
    from operations.books.chapters import parse_chapters

    if every == (chapters is not None):
        raise InvalidInput("Name the chapters with --chapter, or give --all.")
    return None if chapters is None else parse_chapters(chapters)
