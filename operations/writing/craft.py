"""The files of the five craft layers: the workspace's own, or else the shipped guide."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import Session, select

from agents.arthur.craft_notes import ProposedNote
from agents.arthur.guides import Guide, Layer, notes_in, with_note, without_note
from inkreel import files
from inkreel.errors import Conflict
from inkreel.files import write_with_backup
from inkreel.machine import BUNDLE
from models.folders import book_folder, series_folder, stored_path
from models.queries.books import find_book
from models.tables import Book, CraftNote, Series
from models.workspace import Workspace

_SHIPPED = BUNDLE / "media" / "arthur" / "craft"
GENRES = ("general", "thriller", "romance", "fantasy", "science-fiction", "horror", "historical")
_GENRE_SYNONYMS = {
    **dict.fromkeys(("sci-fi", "scifi", "sf"), "science-fiction"),
    **dict.fromkeys(("historical-fiction", "historicky", "historicky-roman"), "historical"),
    "horor": "horror",
    "romantika": "romance",
    "obecny": "general",
}


@dataclass(frozen=True)
class CraftFile:
    layer: Layer
    path: Path
    """In the workspace. It need not exist yet."""
    text: str

    @property
    def guide(self) -> Guide:
        return Guide(self.layer, self.text)


def parse_genre(text: str) -> str:
    """Return the genre's slug. Any is accepted, since the owner may have a guide for it."""
    genre = files.slugify(text, "general")
    return _GENRE_SYNONYMS.get(genre, genre)


def craft_files(
    workspace: Workspace, language: str, genre: str, series: Series | None, book: Book | None
) -> list[CraftFile]:
    """Return the layers from general to particular."""
    own = workspace.media / "arthur" / "craft"
    language_guide = f"general/{language}.md"
    genres = [f"genre/{name}/{code}.md" for name in (genre, "general") for code in (language, "en")]
    found = [
        _rules_file(own, language),
        _read_layer(Layer.LANGUAGE, own / language_guide, [language_guide]),
        _read_layer(Layer.GENRE, own / genres[0], genres),
    ]
    if series:
        found.append(_read_layer(Layer.SERIES, series_folder(workspace, series) / "craft.md"))
    if series and book:
        found.append(_read_layer(Layer.BOOK, book_folder(workspace, series, book) / "craft.md"))
    return found


def craft_of(workspace: Workspace, session: Session, book: Book) -> list[CraftFile]:
    series = session.get_one(Series, book.series_id)
    return craft_files(workspace, book.language, series.genre, series, book)


def read_craft(workspace: Workspace, slug: str) -> list[CraftFile]:
    with workspace.db.read() as session:
        return craft_of(workspace, session, find_book(session, slug))


def save_craft(workspace: Workspace, slug: str, seen: CraftFile, text: str) -> None:
    with workspace.db.write() as session:  # the database's lock keeps Arthur's notes out meanwhile
        if seen not in craft_of(workspace, session, find_book(session, slug)):
            raise Conflict(
                "This guide has changed since you opened it. Your text was not saved: "
                "compare the two, then save again."
            )
        text = re.sub(r"\r\n?", "\n", text)
        if text != seen.text:
            write_with_backup(seen.path, text)


def notes_of(
    workspace: Workspace, session: Session, book: Book
) -> tuple[list[ProposedNote], list[str]]:
    """Return the notes in the book's layers: those that Arthur wrote, and the owner's."""
    arthurs, owners = [], []
    for file in craft_of(workspace, session, book):
        written = select(CraftNote.text).filter_by(path=stored_path(workspace, file.path))
        untouched = set(session.exec(written))
        notes = notes_in(file.text)
        arthurs += [ProposedNote(file.layer, text) for text in notes if text in untouched]
        owners += [text for text in notes if text not in untouched]
    return arthurs, owners


def save_notes(
    workspace: Workspace, session: Session, book: Book, notes: Sequence[ProposedNote]
) -> None:
    """Write notes into their layers. A replaced one goes only if the owner has not edited it."""
    for file in craft_of(workspace, session, book):
        text, path = file.text, stored_path(workspace, file.path)
        for old in (old for note in notes for old in note.replaces if old.layer is file.layer):
            text = without_note(text, old.text)
        for note in (note for note in notes if note.layer is file.layer):
            if note.text not in notes_in(text):
                text = with_note(text, note.text, book.language)
                session.add(CraftNote(path=path, text=note.text))
        if text != file.text:
            write_with_backup(file.path, text)


def _read_layer(layer: Layer, path: Path, shipped: Sequence[str] = ()) -> CraftFile:
    """Read the workspace's file, or else the first of the `shipped` guides that exists."""
    sources = [path, *(_SHIPPED / name for name in shipped)]
    return CraftFile(layer, path, next((files.read_text(s) for s in sources if s.is_file()), ""))


def _rules_file(own: Path, language: str) -> CraftFile:
    """Prefer the workspace's rules to the shipped ones, and the language's to the general."""
    local, general = own / f"series_rules.{language}.md", own / "series_rules.md"
    # English rules that Arthur has only added a note to are not the owner's choice.
    is_owners = general.is_file() and (
        language == "en"
        or files.read_text(_SHIPPED / general.name).strip() not in files.read_text(general)
    )
    if local.is_file() or (not is_owners and (_SHIPPED / local.name).is_file()):
        return _read_layer(Layer.RULES, local, [local.name])
    if is_owners:
        return _read_layer(Layer.RULES, general)
    return CraftFile(Layer.RULES, general, files.read_text(_SHIPPED / general.name))
