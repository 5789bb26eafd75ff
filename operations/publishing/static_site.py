"""The published bookstore as static pages, for hosting that runs no Python."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from inkreel import files
from inkreel.editions.shop_labels import shop_labels_for
from inkreel.errors import Conflict, InvalidInput
from inkreel.machine import BUNDLE
from inkreel.text.markup import prose_html
from models.workspace import Workspace
from operations.publishing.releases import scheduled_count
from operations.publishing.shop import PublicSeries, list_public_series, published_text, site_labels

_TEMPLATES = BUNDLE / "media" / "site"
_MANIFEST = ".inkreel-site.json"


@dataclass(frozen=True)
class ExportedSite:
    folder: Path
    chapters: int
    removed: list[str]
    """The files of an earlier export that are no longer published."""
    warnings: list[str]


def export_site(workspace: Workspace, folder: Path) -> ExportedSite:
    """Write the pages. Only files that an earlier export wrote are replaced or removed."""
    if folder.is_file():
        raise InvalidInput(f"{folder} is a file. Name a folder for the pages.")
    all_series = list_public_series(workspace)
    pages, ours = _pages(workspace, all_series), _read_manifest(folder)
    if foreign := [name for name in pages if name not in ours and (folder / name).exists()]:
        raise Conflict(f"{folder / foreign[0]} is not Inkreel's. Move it, or name another folder.")
    _write_manifest(folder, ours | set(pages))  # first, so that a cut-off export is still ours
    for name, content in pages.items():
        if not (path := folder / name).exists() or path.read_bytes() != content:
            files.write_bytes(path, content)
    removed = sorted(ours - set(pages))
    for name in removed:
        files.delete(folder / name)
        with suppress(OSError):
            (folder / name).parent.rmdir()
    _write_manifest(folder, set(pages))
    warnings = [] if all_series else ["Nothing is published, so the bookstore is empty."]
    if waiting := scheduled_count(workspace):
        warnings.append(
            f"Scheduled chapters are left out ({waiting}). Export again once they are out."
        )
    chapters = sum(len(series.places) for series in all_series)
    return ExportedSite(folder.absolute(), chapters, removed, warnings)


def _pages(workspace: Workspace, all_series: list[PublicSeries]) -> dict[str, bytes]:
    templates = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages = {"style.css": (_TEMPLATES / "style.css").read_bytes()}

    def write(name: str, template: str, language: str, **values: Any) -> None:
        values |= {"language": language, "words": shop_labels_for(language)}
        values |= {"site": site_labels(workspace)[0], "root": "../" * name.count("/")}
        pages[name] = templates.get_template(f"{template}.html").render(values).encode()

    write("index.html", "index", workspace.settings.language_codes[0], shelves=all_series)
    for series in all_series:
        if not series.is_single_book:
            write(f"series/{series.slug}.html", "series", series.language, series=series)
        for book in series.books:
            write(f"books/{book.slug}/index.html", "book", book.language, series=series, book=book)
            if book.cover:
                pages[f"books/{book.slug}/cover.jpg"] = book.cover.read_bytes()
        places = [None, *series.places, None]
        for before, (book, chapter), after in zip(places, series.places, places[2:], strict=False):
            text = Markup(prose_html(published_text(workspace, book.slug, chapter.number)))
            name = f"books/{book.slug}/{chapter.number}.html"
            values = {"book": book, "chapter": chapter, "before": before, "after": after}
            write(name, "chapter", book.language, text=text, **values)
    return pages


def _read_manifest(folder: Path) -> set[str]:
    with suppress(OSError, ValueError, TypeError):
        names = json.loads((folder / _MANIFEST).read_text("utf-8"))
        return {name for name in names if folder.resolve() in (folder / name).resolve().parents}
    return set()


def _write_manifest(folder: Path, names: set[str]) -> None:
    files.write_text(folder / _MANIFEST, json.dumps(sorted(names), indent=0))
