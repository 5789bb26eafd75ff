"""Making imported chapters searchable, in this process and at no cost."""

from sqlmodel import select

from inkreel.errors import InkreelError
from inkreel.providers.registry import RunsOn, runs_on
from inkreel.remedies import join_message
from models.tables import Book
from models.workspace import Workspace
from operations.memory.embed import switch_embedder_if_needed
from operations.memory.gaps import gap_of
from operations.memory.index_chapters import chapters_to_cut, cut_chapter, embed_entries


def index_books(workspace: Workspace, slugs: list[str]) -> list[str]:
    """Index the books, and return warnings. Embedding is skipped if it would cost money."""
    with workspace.db.read() as session:
        books = [book for book in session.exec(select(Book)) if book.slug in slugs]
        uncut = [chapter for book in books for chapter in chapters_to_cut(session, book.id)]
    for chapter_id in uncut:
        cut_chapter(workspace, chapter_id)
    with workspace.db.read() as session:
        incomplete = [book for book in books if gap_of(session, book)]
    try:
        if incomplete and runs_on("embedder", workspace.settings.embedder) is RunsOn.SERVICE:
            return [
                "Search finds the new text by keywords alone, because the embedder may cost "
                "money. Run `inkreel embed` to search by meaning too."
            ]
        switch_embedder_if_needed(workspace)
        for book in incomplete:
            embed_entries(workspace, book_id=book.id)
    except InkreelError as error:
        return [join_message("Search finds the new text by keywords alone.", error)]
    return []
