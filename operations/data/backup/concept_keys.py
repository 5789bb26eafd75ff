"""Giving a restored copy of the database the keys of the concepts that were sealed since."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sqlmodel import Session, select

from inkreel import encryption
from inkreel.errors import InkreelError
from models.backups import DATABASE, FOLDER, ConceptKey, concept_keys
from models.database import add_row
from models.queries.series import books_of
from models.tables import Book, Secret, SecretKind, Series
from operations.data.backup.contents import SET_ASIDE
from operations.data.backup.database_copies import engine_of


def sealed_files(home: Path) -> list[str]:
    return sorted(path.relative_to(home).as_posix() for path in home.glob("media/**/*.md.enc"))


def without_keys(session: Session, home: Path) -> list[str]:
    keys = dict(session.exec(select(Secret.path, Secret.key)).all())
    return [path for path in sealed_files(home) if not _opens(keys.get(path), home / path)]


def carry_keys_over(session: Session, home: Path) -> list[str]:
    """Add the missing keys. Return notes on the series and books that were added to own them."""
    lacking, notes = set(without_keys(session, home)), list[str]()
    for found in _keys_in(home) if lacking else []:
        if found.path in lacking and _opens(found.key, home / found.path):
            lacking.remove(found.path)
            _add_key(session, found, notes)
    return notes


def _opens(key: str | None, path: Path) -> bool:
    return key is not None and encryption.unseal(path.read_bytes(), key) is not None


def _keys_in(home: Path) -> Iterator[ConceptKey]:
    """Yield the keys in the present database and in its copies, as the former may be damaged."""
    copies = [*home.glob(f"{FOLDER}/[!.]*.sqlite3"), *home.glob(f"{SET_ASIDE}*/{DATABASE}")]
    copies.sort(key=lambda path: path.stat().st_mtime, reverse=True)
    for database in filter(Path.is_file, [home / DATABASE, *copies]):
        with suppress(InkreelError):
            yield from concept_keys(engine_of(database))


def _add_key(session: Session, found: ConceptKey, notes: list[str]) -> None:
    secret = Secret(kind=SecretKind(found.kind), path=found.path, key=found.key)
    if found.book:
        secret.book_id = _book(session, found, notes).id
    else:
        secret.series_id = _series(session, found, notes).id
        secret.first_book, secret.last_book = found.first_book, found.last_book
    # The key of a concept that was deleted since, and whose place this one has taken.
    if stale := session.exec(select(Secret).filter_by(path=found.path)).first():
        session.delete(stale)
        session.flush()
    session.add(secret)


def _series(session: Session, found: ConceptKey, notes: list[str]) -> Series:
    if not (series := session.exec(select(Series).filter_by(slug=found.series["slug"])).first()):
        series = add_row(session, Series(**found.series))
        notes.append(f"The series {series.slug} is newer than the copy. It stays for its concepts.")
    return series


def _book(session: Session, found: ConceptKey, notes: list[str]) -> Book:
    if not (book := session.exec(select(Book).filter_by(slug=found.book["slug"])).first()):
        series = _series(session, found, notes)
        position = len(books_of(session, series.id)) + 1
        book = add_row(session, Book(series_id=series.id, position=position, **found.book))
        notes.append(
            f"The book {book.slug} is newer than the copy. It stays for its concept, with no "
            "chapters."
        )
    return book
