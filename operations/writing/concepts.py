"""Opening sealed concepts: for Arthur's prompts, and for an owner who asks."""

from dataclasses import dataclass

from sqlmodel import Session

from inkreel.errors import NotFound
from models.queries.series import find_series
from models.secrets import is_sealed, open_secret, secrets_of
from models.tables import Book, Secret, SecretKind
from models.workspace import Workspace


@dataclass(frozen=True)
class SealedConcept:
    kind: SecretKind
    name: str
    """`series`, a book's short name, or an arc's books, such as `2-4`."""


def find_secret(session: Session, series_id: int, book: Book | None = None) -> Secret | None:
    """Return the record of the book's concept, or with no book that of the series."""
    owner = (SecretKind.BOOK, book.id) if book else (SecretKind.SERIES, None)
    return next((s for s in secrets_of(session, series_id) if (s.kind, s.book_id) == owner), None)


def concept_of(
    workspace: Workspace, session: Session, series_id: int, book: Book | None = None
) -> str:
    secret = find_secret(session, series_id, book)
    return open_secret(workspace, secret) if secret else ""


def has_arc(workspace: Workspace, session: Session, series_id: int, books: tuple[int, int]) -> bool:
    secrets = secrets_of(session, series_id)
    return any((s.first_book, s.last_book) == books and is_sealed(workspace, s) for s in secrets)


def arcs_at(workspace: Workspace, session: Session, series_id: int, position: int) -> list[str]:
    """Return the concepts of the arcs that include the book at that position."""
    return [
        f"An arc of books {s.first_book} to {s.last_book}.\n{open_secret(workspace, s)}"
        for s in secrets_of(session, series_id)
        if (s.first_book or 0) <= position <= (s.last_book or 0) and is_sealed(workspace, s)
    ]


def list_concepts(workspace: Workspace, slug: str) -> list[SealedConcept]:
    return list(_sealed_concepts(workspace, slug))


def unseal(workspace: Workspace, slug: str, name: str) -> str:
    """Return a concept's text, and store it nowhere."""
    found = {concept.name: secret for concept, secret in _sealed_concepts(workspace, slug).items()}
    if name not in found:
        raise NotFound(f"There is no concept {name!r}. There are: {', '.join(found) or 'none'}.")
    return open_secret(workspace, found[name])


def _sealed_concepts(workspace: Workspace, slug: str) -> dict[SealedConcept, Secret]:
    def name_of(secret: Secret) -> str:
        if secret.book_id:
            return session.get_one(Book, secret.book_id).slug
        return f"{secret.first_book}-{secret.last_book}" if secret.first_book else "series"

    with workspace.db.read() as session:
        secrets = secrets_of(session, find_series(session, slug).id)
        return {SealedConcept(s.kind, name_of(s)): s for s in secrets if is_sealed(workspace, s)}
