"""`wiki`: reading pages, and adding notes to them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from inkreel.errors import InvalidInput
from inkreel.text.quantities import counted
from ui.cli.common import columns, open_workspace, show
from ui.cli.options import AsJson, BookSlug

if TYPE_CHECKING:
    from operations.wiki.pages import Page, Wiki

wiki_app = typer.Typer(help="The wiki of a book's series.")
Title = Annotated[str, typer.Argument(metavar="PAGE", help="The page's title.")]
EntryId = Annotated[int, typer.Argument(metavar="ENTRY", help="As `wiki show` numbers it.")]
Reached = Annotated[
    int | None,
    typer.Option(min=0, metavar="N", help="See it as a visitor who has read that many chapters."),
]


@wiki_app.command("list")
def list_pages(
    book: BookSlug,
    search: Annotated[str | None, typer.Option(metavar="WORDS", help="Only these.")] = None,
    reached: Reached = None,
    as_json: AsJson = False,
) -> None:
    """List the pages."""
    wiki = _wiki(book, reached)
    pages = wiki.pages if search is None else wiki.search(search)
    rows = [(page.title, page.kind) for page in pages]
    show(pages, as_json, *columns(rows, if_empty="No pages."))


@wiki_app.command("show")
def show_page(
    book: BookSlug, page: Title, reached: Reached = None, as_json: AsJson = False
) -> None:
    """Show a page."""
    _show(_wiki(book, reached).page(page), as_json)


@wiki_app.command()
def history(book: BookSlug, page: Title, as_json: AsJson = False) -> None:
    """Show every entry that a page has had, the newest first."""
    from operations.books.books import series_of
    from operations.wiki.pages import page_history

    workspace = open_workspace()
    _show(page_history(workspace, series_of(workspace, book).slug, page), as_json)


@wiki_app.command()
def note(
    book: BookSlug,
    page: Title,
    text: Annotated[str, typer.Argument(help="[[Title]] links to another page.")],
    chapter: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Show it to readers of this chapter; 0 for all."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Have Vega add your note to a page. Without --chapter it is private."""
    from operations.books.books import series_of
    from operations.wiki.edits import add_note

    workspace = open_workspace()
    series = series_of(workspace, book).slug
    written = add_note(workspace, series, page, text, book=book, chapter=chapter)
    _show(_wiki(book, None).page(written.slug), as_json)


@wiki_app.command()
def change(
    entry: EntryId,
    text: Annotated[str | None, typer.Option(help="A note's new wording.")] = None,
    hide: Annotated[
        bool | None, typer.Option("--hide/--show", help="From visitors, or to them.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="A note; history keeps it.")] = False,
    bring_back: Annotated[bool, typer.Option("--bring-back", help="From history.")] = False,
    as_json: AsJson = False,
) -> None:
    """Have Vega reword, hide, remove or bring back an entry."""
    from operations.wiki import edits

    if [text is not None, hide is not None, remove, bring_back].count(True) != 1:
        raise InvalidInput("Give one of --text, --hide, --show, --remove and --bring-back.")
    if text is not None:
        edits.reword_note(open_workspace(), entry, text)
    elif hide is not None:
        edits.hide_entry(open_workspace(), entry, hidden=hide)
    elif remove:
        edits.remove_note(open_workspace(), entry)
    else:
        edits.bring_back_note(open_workspace(), entry)
    show({"entry": entry}, as_json, "Done.")


@wiki_app.command()
def refresh(as_json: AsJson = False) -> None:
    """Have Vega write the pages afresh from the canon. It calls no model."""
    from operations.wiki.edits import write_from_canon

    changed = write_from_canon(open_workspace())
    show({"changed": changed}, as_json, f"Made {counted(changed, 'change')}.")


def _wiki(book: str, reached: int | None) -> Wiki:
    from operations.books.books import series_of
    from operations.wiki.pages import open_wiki, public_wiki
    from operations.wiki.reader_progress import ReaderProgress

    workspace = open_workspace()
    progress = ReaderProgress(series_of(workspace, book).slug, book, reached or 0)
    return open_wiki(workspace, progress) if reached is None else public_wiki(workspace, progress)


def _show(page: Page, as_json: bool) -> None:
    rows = []
    for entry in page.entries:
        place = f"{entry.book} {entry.chapter}" if entry.book else ""
        visibility = "private" if entry.is_private else ""
        text = f"{entry.text}  “{entry.quote}”" if entry.quote else entry.text
        rows.append((entry.id, place, "removed" if entry.retired_at else visibility, text))
    show(page, as_json, page.title, *columns(rows))
