"""The five craft layers: the workspace's own file for each, or else the guide that is shipped."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import Session, select

from agents.arthur.craft_notes import ProposedNote
from agents.arthur.guides import Guide, Layer, notes_in, with_note, without_note
from inkreel import files
from inkreel.errors import Conflict, InvalidInput
from inkreel.machine import BUNDLE
from models.queries.books import find_book
from models.story_files import book_folder, series_folder, stored_path
from models.tables import Book, CraftNote, Series
from models.workspace import Workspace

_SHIPPED = BUNDLE / "media" / "arthur" / "craft"
GENRES = ("general", "thriller", "romance", "fantasy", "science-fiction", "horror", "historical")
_OTHER_NAMES = {
    **dict.fromkeys(("sci-fi", "scifi", "sf"), "science-fiction"),
    **dict.fromkeys(("historical-fiction", "historicky", "historicky-roman"), "historical"),
    **{"horor": "horror", "romantika": "romance", "obecny": "general"},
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
    """Any genre is taken, since the owner may have a guide for it."""
    genre = files.slugify(text, "general")
    return _OTHER_NAMES.get(genre, genre)


def parse_layer(text: str) -> Layer:
    if text.strip().lower() not in tuple(Layer):
        raise InvalidInput(f"There is no layer {text!r}. Use one of: {', '.join(Layer)}.")
    return Layer(text.strip().lower())


def craft_files(
    workspace: Workspace, language: str, genre: str, series: Series | None, book: Book | None
) -> list[CraftFile]:
    own = workspace.media / "arthur" / "craft"
    rules = [f"series_rules.{language}.md", "series_rules.md"]
    genres = [f"genre/{name}/{code}.md" for name in (genre, "general") for code in (language, "en")]
    found = []
    for layer, names in (
        (Layer.RULES, rules),
        (Layer.LANGUAGE, [f"general/{language}.md"]),
        (Layer.GENRE, genres),
    ):
        ours = [own / name for name in (names if layer is Layer.RULES else names[:1])]
        if layer is Layer.RULES and language != "en" and _is_the_starter(ours[1]):
            del ours[1]  # English rules that Arthur has added a note to are not the owner's choice
        source = next((p for p in [*ours, *(_SHIPPED / n for n in names)] if p.is_file()), None)
        is_plain_rules = layer is Layer.RULES and source and source.name == rules[1]
        path = own / rules[1] if is_plain_rules else ours[0]
        found.append(CraftFile(layer, path, files.read_text(source) if source else ""))
    folders = {Layer.SERIES: series_folder(workspace, series)} if series else {}
    folders |= {Layer.BOOK: book_folder(workspace, series, book)} if series and book else {}
    for layer, folder in folders.items():
        path = folder / "craft.md"
        found.append(CraftFile(layer, path, files.read_text(path) if path.is_file() else ""))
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
        _replace(seen, re.sub(r"\r\n?", "\n", text))


def notes_of(
    workspace: Workspace, session: Session, book: Book
) -> tuple[list[ProposedNote], list[str]]:
    """Return Arthur's notes in the book's layers, and the owner's that stand beside them."""
    his, owners = [], []
    for file in craft_of(workspace, session, book):
        written = select(CraftNote.text).filter_by(path=stored_path(workspace, file.path))
        untouched = set(session.exec(written))
        his += [ProposedNote(file.layer, text) for text in notes_in(file.text) if text in untouched]
        owners += [text for text in notes_in(file.text) if text not in untouched]
    return his, owners


def file_notes(
    workspace: Workspace, session: Session, book: Book, notes: Sequence[ProposedNote]
) -> None:
    """A replaced note goes only if its line still reads as Arthur wrote it."""
    for file in craft_of(workspace, session, book):
        text, path = file.text, stored_path(workspace, file.path)
        for old in (old for note in notes for old in note.replaces if old.layer is file.layer):
            text = without_note(text, old.text)
        for note in (note for note in notes if note.layer is file.layer):
            if note.text not in notes_in(text):
                text = with_note(text, note.text, book.language)
                session.add(CraftNote(path=path, text=note.text))
        _replace(file, text)


def _is_the_starter(path: Path) -> bool:
    return path.is_file() and files.read_text(_SHIPPED / path.name).strip() in files.read_text(path)


def _replace(file: CraftFile, text: str) -> None:
    if text != file.text:
        if file.path.is_file():
            files.write_bytes(file.path.with_suffix(".bak"), file.path.read_bytes())
        files.write_text(file.path, text)
