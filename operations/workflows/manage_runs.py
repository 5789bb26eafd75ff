"""The author's hold on runs: queueing many, seeing them, cancelling and retrying."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from sqlmodel import col, select

from inkreel.errors import Conflict, InvalidInput
from models.queries.books import chapters_of, find_book, find_chapter
from models.tables import Book, Chapter, Episode, Run, RunKind
from models.workspace import Workspace
from operations.access.visitors import require_studio
from operations.episodes.edits import agree_to_redo
from operations.episodes.produce import open_episode, start_episode, version_to_produce
from operations.providers.estimates import Estimate
from operations.runs.lifecycle import UNFINISHED, Transition, apply, was_cut_off
from operations.runs.queue import KIND_LABELS, changing_run, find_run, queue_and_start
from operations.runs.runner import Runner
from operations.workflows.lock import start_remembering
from operations.writing.queue import ARTHURS_KINDS, queue_for_arthur


@dataclass(frozen=True)
class ListedRun:
    run: Run
    book: Book | None
    chapter: int | None
    """Its episode's."""

    @property
    def work(self) -> str:
        return f"episode {self.chapter}" if self.run.episode_id else KIND_LABELS[self.run.kind]


LISTED_RUNS = (
    select(Run, Book, Chapter.number)
    .outerjoin(Book, col(Run.book_id) == Book.id)
    .outerjoin(Episode, col(Run.episode_id) == Episode.id)
    .outerjoin(Chapter, col(Episode.chapter_id) == Chapter.id)
)


def parse_chapters(text: str) -> list[int]:
    """Read a range such as `1-4,7`."""
    numbers: list[int] = []
    for part in text.split(","):
        span = re.fullmatch(r"\s*(\d{1,4})\s*(?:[-–]\s*(\d{1,4})\s*)?", part)
        if not span or int(span[2] or span[1]) < int(span[1]):
            raise InvalidInput(f"{text!r} is not a range of chapters. Give one such as 1-4,7.")
        numbers += range(int(span[1]), int(span[2] or span[1]) + 1)
    return sorted(set(numbers))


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


def list_runs(workspace: Workspace, limit: int = 20) -> list[ListedRun]:
    """Return the latest runs, the newest first."""
    with workspace.db.read() as session:
        rows = session.exec(LISTED_RUNS.order_by(col(Run.id).desc()).limit(limit))
        return [ListedRun(*row) for row in rows]


def cancel_run(workspace: Workspace, run_id: int) -> None:
    """Stop a run. All that it has finished is kept."""
    with changing_run(workspace, run_id) as run:
        if run.episode_id is not None:
            require_studio(workspace)
        if run.state not in UNFINISHED:
            raise Conflict(f"Run {run_id} has ended already: it is {run.state}.")
        apply(run, Transition.CANCEL if was_cut_off(run) else Transition.REQUEST_CANCEL)


def retry_run(
    workspace: Workspace, runner: Runner, run_id: int, *, pay_again: bool = False
) -> int | None:
    """Do what an ended run left undone, and return the new run if there is anything to do."""
    with workspace.db.read() as session:
        run = find_run(session, run_id)
        book = session.get(Book, run.book_id) if run.book_id else None
    if run.episode_id is not None:
        agree_to_redo(workspace, [run.episode_id], pay_again)
        return start_episode(workspace, runner, run.episode_id, yes=bool(run.parameters.get("yes")))
    if book and run.kind is RunKind.LOCK:
        return start_remembering(workspace, runner, book.slug)
    with queue_and_start(workspace, runner) as queue:
        if run.kind in ARTHURS_KINDS:
            cost = Estimate()  # it was shown when the work was first asked for
            again = queue_for_arthur(queue, run.kind, run.book_id, cost, **run.parameters)
        else:
            again = queue.add(run.kind, run.book_id, **run.parameters)
    return again.id
