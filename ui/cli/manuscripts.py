"""`import` and `lock`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkreel.errors import InvalidInput
from inkreel.text.quantities import counted
from ui import json_results
from ui.cli.common import columns, confirm, open_workspace, run_and_wait, show, warn
from ui.cli.options import AsJson, BookSlug, Encoding, Language

if TYPE_CHECKING:
    from models.workspace import Workspace

_CHANGES = {"held": "revised; the locked version stands"}


def import_manuscript(
    file: Annotated[Path, typer.Argument(help="Text, Markdown, DOCX, EPUB, or a folder of them.")],
    book: Annotated[str | None, typer.Option(metavar="SLUG", help="The book's short name.")] = None,
    series: Annotated[str | None, typer.Option(metavar="SLUG", help="Its series.")] = None,
    language: Language = None,
    encoding: Encoding = None,
    lock: Annotated[bool, typer.Option("--lock", help="Lock every chapter, as revised.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show, and store nothing.")] = False,
    take_out_locked: Annotated[
        bool, typer.Option("--take-out-locked", help="Take out all that it lacks, even locked.")
    ] = False,
    forget_corrections: Annotated[
        bool, typer.Option("--forget-corrections", help="Undo your splits, merges and drops.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Read a manuscript into a new book, or bring its book up to date."""
    from operations.books import importing

    workspace = open_workspace()
    manuscript = importing.read(file, language=language, encoding=encoding)
    imported = importing.import_manuscript(
        workspace,
        manuscript,
        name=file.absolute().name,
        book=book,
        series=series,
        set_its_language=language is not None,
        may_drop_locked=take_out_locked,
        dry_run=dry_run,
        forget_corrections=forget_corrections,
    )
    manuscript = imported.manuscript
    result = json_results.imported(imported, is_to_be_locked=lock)
    chapters = result["chapters"]
    warn(result["warnings"])
    if lock and not dry_run:
        with_words = [chapter["number"] for chapter in chapters if chapter["words"]]
        result["warnings"] += lock_and_wait(workspace, imported.book, with_words)
    rows = []
    for c in chapters:
        change = _CHANGES.get(c["change"], c["change"])
        rows.append((f"{c['number']:4}", c["title"], counted(c["words"], "word"), change))
    left_out = importing.describe_skipped(manuscript.skipped)
    stored = "Locked in" if lock else "Stored as"
    ending = "Nothing was stored. It would be" if dry_run else stored
    heading = f"“{manuscript.title}” ({manuscript.language}), {counted(len(chapters), 'chapter')}"
    show(result, as_json, heading, *columns(rows), *left_out, f"{ending} the book {imported.book}.")


def lock(
    book: BookSlug,
    chapter: Annotated[int | None, typer.Option(metavar="N", help="The chapter to lock.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Lock every chapter.")] = False,
    leave_typing_out: Annotated[
        bool, typer.Option("--leave-typing-out", help="Lock although the app holds unsaved typing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Freeze a chapter's working text for episodes, search and export."""
    from operations.books.chapters import list_chapters
    from operations.workflows.lock import unsaved_draft_warnings

    if (chapter is None) != every:
        raise InvalidInput("Say what to lock: either --chapter N or --all.")
    workspace, numbers = open_workspace(), None if chapter is None else [chapter]
    unsaved = " ".join(unsaved_draft_warnings(workspace, book, numbers))
    if unsaved and not leave_typing_out:
        confirm(unsaved, "Lock the saved text?", "Save it in the app, or add --leave-typing-out.")
    warnings = lock_and_wait(workspace, book, numbers)
    result = json_results.locked(workspace, book, warnings)
    chapters = list_chapters(workspace, book)
    line = f"{len(result['locked'])} of {counted(len(chapters), 'chapter')} of {book} locked."
    show(result, as_json, line)


def lock_and_wait(workspace: "Workspace", book: str, numbers: list[int] | None) -> list[str]:
    """Lock these chapters (None for all), fill story memory, and show and return the warnings."""
    from operations.workflows.lock import lock_chapters

    run = run_and_wait(workspace, lock_chapters, book, numbers)
    return run.warnings if run else []
