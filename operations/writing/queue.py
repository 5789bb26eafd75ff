"""Setting Arthur's runs going: one at a time for a book."""

from typing import Any

from sqlmodel import Session

from inkreel.errors import Busy, Conflict
from models.tables import Book, Run, RunKind, RunState
from operations.providers.estimates import Estimate
from operations.runs.queue import describe_run, queue_run, unfinished_runs
from operations.runs.runner import Runner

ARTHURS_KINDS = (RunKind.COMMISSION, RunKind.WRITE, RunKind.REWRITE, RunKind.WORLD, RunKind.CHECK)


def queue_for_arthur(
    session: Session,
    runner: Runner,
    kind: RunKind,
    book_id: int | None,
    cost: Estimate,
    **parameters: Any,
) -> Run:
    for other in unfinished_runs(session, book_id=book_id):
        if other.kind not in ARTHURS_KINDS:
            continue
        if other.state is RunState.PARKED or (other.on_stack and not runner.on_stack):
            other.state = RunState.CANCELLING  # nothing is running it, and this run takes over
        else:
            raise Busy(f"Arthur is at work ({describe_run(other)}). Wait for that, or cancel it.")
    run = queue_run(session, runner, kind, book_id, **parameters)
    run.notes = list(filter(None, [cost.sentence]))
    return run


def require_adopted(book: Book) -> None:
    if not book.is_arthurs:
        raise Conflict(
            f"Arthur has not read “{book.title}”. Run `inkreel adopt {book.slug}`, which first "
            "shows what that costs."
        )
