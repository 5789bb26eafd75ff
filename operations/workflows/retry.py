"""Retrying a run of any kind, which each feature starts in its own way."""

from models.tables import Book, RunKind
from models.workspace import Workspace
from operations.episodes.edits import agree_to_redo
from operations.episodes.produce import start_episode
from operations.providers.estimates import Estimate
from operations.runs.queue import find_run, queue_and_start
from operations.runs.runner import Runner
from operations.workflows.lock import start_memory_update
from operations.writing.queue import ARTHURS_KINDS, queue_for_arthur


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
        return start_memory_update(workspace, runner, book.slug)
    with queue_and_start(workspace, runner) as queue:
        if run.kind in ARTHURS_KINDS:
            cost = Estimate()  # it was shown when the work was first asked for
            again = queue_for_arthur(queue, run.kind, run.book_id, cost, **run.parameters)
        else:
            again = queue.add(run.kind, run.book_id, **run.parameters)
    return again.id
