"""`search` and `embed`."""

import textwrap
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from inkreel.text.quantities import counted
from ui.cli.common import inform, input_lines, open_workspace, progress_bar, show, warn
from ui.cli.options import AsJson

if TYPE_CHECKING:
    from operations.memory.search import Hit


def search(
    query: Annotated[str, typer.Argument(help="What to find, or - to read one query a line.")],
    book: Annotated[
        str | None, typer.Option(metavar="SLUG", help="This book and those before it in a series.")
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option("--kind", metavar="KIND", help="passage, fact, style_example or scene_image."),
    ] = None,
    before: Annotated[
        int | None, typer.Option(metavar="N", help="Only what comes before the book's chapter N.")
    ] = None,
    limit: Annotated[int, typer.Option(metavar="K", help="How many results at most.")] = 3,
    max_distance: Annotated[
        float | None, typer.Option(metavar="D", help="The greatest cosine distance, from 0 to 2.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find things in the locked chapters, by their words and by their meaning."""
    from operations.memory.scope import Scope, parse_kind
    from operations.memory.search import search

    workspace = open_workspace()
    scope = Scope(book, None if kind is None else parse_kind(kind), before)
    warned: set[str] = set()
    for queries in input_lines() if query == "-" else [[query]]:
        answers = search(workspace, queries, scope, limit=limit, max_distance=max_distance)
        warn(warning for warning in answers.warnings if warning not in warned)
        warned.update(answers.warnings)
        for hits in answers.hits:
            text = "\n\n".join(map(_in_words, hits)) or "Nothing found in the locked chapters."
            show(hits, as_json or query == "-", text)


def embed(
    book: Annotated[str | None, typer.Option(metavar="SLUG", help="Only this book.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Embed everything again.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count, and change nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Fill the gaps in story memory, or move it to a new embedder."""
    from operations.memory.embed import embed_memory
    from operations.memory.gaps import memory_gaps

    workspace = open_workspace()
    if not dry_run and (cost := embed_memory(workspace, book, force=force, dry_run=True).estimate):
        inform(cost)
    with progress_bar("Embedding") as progress:
        embedded = embed_memory(workspace, book, force=force, dry_run=dry_run, progress=progress)
    warnings = [] if dry_run else [gap.message for gap in memory_gaps(workspace)]
    warn(warnings)
    cut = f", after cutting {counted(embedded.chapters, 'chapter')}" if embedded.chapters else ""
    instead = f" in place of {embedded.replaced}" if embedded.replaced else ""
    summary = (
        f"{'Would make' if dry_run else 'Made'} {counted(embedded.entries, 'vector')} "
        f"with {embedded.embedder}{instead}{cut}. {embedded.estimate}"
    ).strip()
    result = {**asdict(embedded), "dry_run": dry_run, "warnings": warnings}
    show(
        result, as_json, summary if embedded.entries or embedded.chapters else "Nothing is missing."
    )


def _in_words(hit: "Hit") -> str:
    distance = "by keywords" if hit.distance is None else f"distance {hit.distance:.2f}"
    heading = f"{hit.book}, chapter {hit.chapter} ({hit.kind.replace('_', ' ')}, {distance})"
    wrapper = textwrap.TextWrapper(width=88, initial_indent="  ", subsequent_indent="  ")
    return "\n".join([heading, *(wrapper.fill(line) for line in hit.text.split("\n\n"))])
