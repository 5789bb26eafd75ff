"""Sealed concepts. A key is committed before its file is written, and neither is ever replaced."""

from pathlib import Path
from typing import Any

from sqlmodel import Session, col, or_, select

from inkreel import encryption, files
from inkreel.errors import Conflict, InkreelError
from models.folders import book_folder, series_folder, stored_path
from models.tables import Book, Secret, SecretKind, Series
from models.workspace import Workspace

SERIES_FILE = "series_concept.md.enc"


def seal_series_concept(workspace: Workspace, series: Series, text: str) -> None:
    path = series_folder(workspace, series) / SERIES_FILE
    _seal(workspace, path, text, kind=SecretKind.SERIES, series_id=series.id)


def seal_arc_concept(
    workspace: Workspace, series: Series, first: int, last: int, text: str
) -> None:
    path = series_folder(workspace, series) / f"arc_{first}-{last}_concept.md.enc"
    owner = {"series_id": series.id, "first_book": first, "last_book": last}
    _seal(workspace, path, text, kind=SecretKind.ARC, **owner)


def seal_book_concept(workspace: Workspace, series: Series, book: Book, text: str) -> None:
    path = book_folder(workspace, series, book) / "book_concept.md.enc"
    _seal(workspace, path, text, kind=SecretKind.BOOK, book_id=book.id)


def secrets_of(session: Session, series_id: int) -> list[Secret]:
    """Return the keys of the series' concepts, and of its books'."""
    query = select(Secret).outerjoin(Book, col(Book.id) == Secret.book_id)
    query = query.where(or_(Secret.series_id == series_id, Book.series_id == series_id))
    return list(session.exec(query.order_by(col(Secret.id))))


def is_sealed(workspace: Workspace, secret: Secret) -> bool:
    """Say whether the key's file exists. A crash can leave a key without one."""
    return (workspace.home / secret.path).is_file()


def open_secret(workspace: Workspace, secret: Secret) -> str:
    path = workspace.home / secret.path
    if not path.is_file():
        raise InkreelError(f"The sealed concept {path} is missing. Put it back from a backup.")
    if (text := encryption.unseal(path.read_bytes(), secret.key)) is None:
        raise InkreelError(f"The sealed concept {path} is damaged. Put it back from a backup.")
    return text


def refuse_foreign_file(workspace: Workspace, session: Session, path: Path) -> None:
    known = select(Secret.id).filter_by(path=stored_path(workspace, path))
    if path.exists() and not session.exec(known).first():
        raise Conflict(
            f"{path} was sealed elsewhere: this workspace has no key for it. Move it away, and "
            "give its text as your own concept if you have it."
        )


def _seal(workspace: Workspace, path: Path, text: str, **identity: Any) -> None:
    with workspace.db.write() as session:
        refuse_foreign_file(workspace, session, path)
        if not (secret := session.exec(select(Secret).filter_by(**identity)).first()):
            secret = Secret(**identity, path=stored_path(workspace, path), key=encryption.new_key())
            session.add(secret)
    with workspace.db.write():  # so that of two runs, only one finds the file missing
        if is_sealed(workspace, secret):
            raise Conflict(f"The {secret.kind} has its concept already, and it is never replaced.")
        files.write_bytes(workspace.home / secret.path, encryption.seal(text, secret.key))
