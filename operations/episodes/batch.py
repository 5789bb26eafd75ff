"""Producing many chapters of a book at one request."""

from collections.abc import Collection

from inkreel.errors import Conflict
from models.queries.books import chapters_of, find_book, find_chapter
from models.workspace import Workspace
from operations.episodes.edits import agree_to_redo
from operations.episodes.produce import open_episode, start_episode, version_to_produce
from operations.runs.runner import Runner


def queue_episodes(
    workspace: Workspace,
    runner: Runner,
    slug: str,
    numbers: Collection[int] | None = None,
    *,
    yes: bool = False,
    pay_again: bool = False,
) -> dict[int, int | None]:
    """Start those chapters, by default all that are locked, and return each one's run if any."""
    with workspace.db.read() as session:
        book = find_book(session, slug)
        if numbers is None:
            numbers = [
                c.number for c in chapters_of(session, book) if c.number and c.locked_version
            ]
            if not numbers:
                raise Conflict(f"No chapter of “{book.title}” is locked yet.")
        for number in numbers:  # so that one unlocked chapter is refused before anything begins
            version_to_produce(session, book, find_chapter(session, book, number))
    episodes = {number: open_episode(workspace, slug, number) for number in sorted(numbers)}
    agree_to_redo(workspace, episodes.values(), pay_again, yes=yes)
    return {n: start_episode(workspace, runner, e, yes=yes) for n, e in episodes.items()}
