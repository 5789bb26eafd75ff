"""Which embedder a workspace uses: the author's choice, or a free one for its books' languages."""

from collections.abc import Iterable

from sqlmodel import col, exists, select

from models.index.vectors import current_space
from models.tables import Book, MemoryEntry
from models.workspace import Workspace

_ENGLISH_ONLY, _MULTILINGUAL = "minilm", "multilingual"


def default_embedder_for(languages: Iterable[str]) -> str:
    return _MULTILINGUAL if set(languages) - {"en"} else _ENGLISH_ONLY


def has_chosen_embedder(workspace: Workspace) -> bool:
    return "embedder" in workspace.settings.model_fields_set


def preferred_embedder(workspace: Workspace) -> str:
    """Return the embedder that story memory should have. A multilingual default stays so."""
    if has_chosen_embedder(workspace):
        return workspace.settings.embedder
    languages = select(Book.language).distinct()
    with workspace.db.read() as session:
        if not (space := current_space(session)):
            return default_embedder_for(
                [*workspace.settings.language_codes, *session.exec(languages)]
            )
        if space.embedder == _MULTILINGUAL:
            return _MULTILINGUAL
        remembered = exists().where(col(MemoryEntry.book_id) == Book.id)
        return default_embedder_for(session.exec(languages.where(remembered)))


def embedder_in_use(workspace: Workspace) -> str:
    """Return the embedder to search with. An outgrown default serves until all is re-embedded."""
    if not has_chosen_embedder(workspace):
        with workspace.db.read() as session:
            if (space := current_space(session)) and space.embedder == _ENGLISH_ONLY:
                return _ENGLISH_ONLY
    return preferred_embedder(workspace)
