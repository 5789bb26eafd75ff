"""A book's locked chapters as an EPUB."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import func, select

from inkreel.assets import Kind, key_of
from inkreel.bookstore.manuscript import Manuscript, ManuscriptChapter
from inkreel.errors import Conflict, InvalidInput
from inkreel.providers.hookup import Hookup
from inkreel.providers.roles import PictureBrief
from inkreel.studio.briefs import brief_scenes
from inkreel.studio.orders import Order, Workshop
from models.books import chapters_of, find_book, locked_chapters
from models.tables import Book, BookState, Series, StudioProject
from models.workspace import Workspace

_OPENING_CHARACTERS = 6000
_LONGEST_COVER_SIDE = 3200


@dataclass(frozen=True)
class Exported:
    book: str
    file: Path
    chapters: int
    identifier: str
    warnings: list[str]


def export_epub(workspace: Workspace, slug: str, path: Path) -> Exported:
    from inkreel.bookstore.epub_writer import write_epub

    if path.is_dir():
        raise InvalidInput(f"{path} is a folder. Name the file to write, such as {slug}.epub.")
    if path.exists() and path.stat().st_size and not _is_an_export(path):
        raise Conflict(f"{path} exists and is not one of Inkreel's exports. Choose another name.")
    with workspace.db.read() as session:
        book = find_book(session, slug)
        chapters, locked = chapters_of(session, book), locked_chapters(session, book)
        series = session.get_one(Series, book.series_id)
        shelf = session.exec(select(func.count()).where(Book.series_id == series.id)).one()
        style = session.exec(select(StudioProject.visual_style).filter_by(book_id=book.id)).first()
        changes = session.exec(select(BookState.created_at).filter_by(book_id=book.id)).all()
    if not locked:
        raise Conflict(f"No chapter of “{book.title}” is locked. Run `inkreel lock {slug} --all`.")
    # A book that was given no series has one of its own, which a reader need not hear of.
    series_title = series.title if shelf > 1 or not series.is_implicit else ""
    manuscript = Manuscript(
        title=book.title,
        language=book.language,
        chapters=tuple(ManuscriptChapter(version.title, version.text) for _, version in locked),
        author=book.author,
        series=series_title,
        cover=_own_cover(workspace, book.cover_key)
        if book.cover_key
        else _painted_cover(workspace, book, series_title, locked[0][1].text, style or ""),
    )
    identifier = f"urn:uuid:{book.identifier}"
    position = book.position if series_title else None
    write_epub(
        manuscript, path, identifier=identifier, series_position=position, modified=max(changes)
    )
    left_out = [str(c.number) for c in chapters if c.locked_version is None]
    revised = [str(c.number) for c in chapters if c.locked_version not in (None, c.version)]
    warnings = [f"Left out, as not locked: chapter {', '.join(left_out)}."] if left_out else []
    if revised:
        warnings.append(f"Exported as locked, though revised since: chapter {', '.join(revised)}.")
    return Exported(slug, path.absolute(), len(locked), identifier, warnings)


def _is_an_export(path: Path) -> bool:
    """Only these are replaced: any other file may be the author's manuscript."""
    from inkreel.bookstore.epub_package import GENERATOR

    try:
        with zipfile.ZipFile(path) as epub:
            packages = [epub.read(name) for name in epub.namelist() if name.endswith(".opf")]
    except (zipfile.BadZipFile, zlib.error, RuntimeError):
        return False
    return any(f'content="{GENERATOR}"'.encode() in package for package in packages)


def _own_cover(workspace: Workspace, key: str) -> bytes:
    from inkreel.studio.pictures import read_picture

    image, jpeg = read_picture(workspace.assets.path(Kind.ORIGINAL, key)), io.BytesIO()
    image.thumbnail((_LONGEST_COVER_SIDE, _LONGEST_COVER_SIDE))
    image.save(jpeg, "JPEG", quality=92)
    return jpeg.getvalue()


def _painted_cover(workspace: Workspace, book: Book, series: str, text: str, style: str) -> bytes:
    """Letter a picture of the book's opening. `matte` paints it, so an export never spends."""
    from inkreel.studio.lettering import COVER_SIZE, cover
    from inkreel.studio.pictures import read_picture

    opening = brief_scenes([text[:_OPENING_CHARACTERS]], book.language)[0]
    seed = int(key_of(book.identifier)[:7], 16)
    order = Order("matte", PictureBrief(opening.picture, opening.mood, style, *COVER_SIZE, seed))
    if not (path := workspace.assets.path(Kind.PICTURE, order.key)).exists():
        with Workshop(Hookup()) as workshop:
            workshop.fulfil(order, path)
    return cover(read_picture(path), book.title, book.author, series)
