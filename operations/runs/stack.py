"""What the stack's reconciler and flows read and record about runs. It knows no Prefect."""

from dataclasses import dataclass
from typing import Any

from sqlmodel import col, select

from models.queries.books import find_book
from models.tables import Book, Chapter, Episode, Run, RunKind
from models.workspace import Workspace
from operations.runs.context import episode_busy_error
from operations.runs.lifecycle import OPEN, Transition, apply
from operations.runs.listing import KIND_LABELS
from operations.runs.queue import find_run, unfinished_runs


@dataclass(frozen=True)
class Launch:
    """The name and the parameters of a run's flow run."""

    name: str
    parameters: dict[str, Any]


def launch_of(workspace: Workspace, run_id: int) -> Launch:
    with workspace.db.read() as session:
        run = find_run(session, run_id)
        if run.book_id is None:
            return Launch(KIND_LABELS[run.kind], {"run_id": run.id})
        slug = session.get_one(Book, run.book_id).slug
        if run.episode_id is None:
            return Launch(f"{slug}, {KIND_LABELS[run.kind]}", {"book": slug, "run_id": run.id})
        chapter = session.get_one(Chapter, session.get_one(Episode, run.episode_id).chapter_id)
    parameters = {"book": slug, "chapter": chapter.number or 0, "run_id": run.id, **run.parameters}
    return Launch(f"{slug}, chapter {chapter.number}", parameters)


def run_id_of(workspace: Workspace, flow_run_id: str) -> int | None:
    with workspace.db.read() as session:
        return session.exec(select(Run.id).filter_by(flow_run_id=flow_run_id)).first()


def adopt_flow_run(
    workspace: Workspace,
    flow_run_id: str,
    kind: RunKind,
    slug: str | None,
    episode_id: int | None,
    **parameters: object,
) -> int:
    """Add a run for a flow that was started in Prefect's UI, and return its id."""
    with workspace.db.write() as session:
        if episode_id and (others := unfinished_runs(session, episode_id=episode_id)):
            raise episode_busy_error(others)
        run = Run(
            kind=kind,
            book_id=find_book(session, slug).id if slug is not None else None,
            episode_id=episode_id,
            parameters=parameters,
            on_stack=True,
            flow_run_id=flow_run_id,
        )
        session.add(run)
    return run.id


def runs_to_supervise(workspace: Workspace, live_flow_run_ids: list[str]) -> list[Run]:
    """Return the stack's runs that are open here, or open in Prefect."""
    is_open = col(Run.state).in_(OPEN) | col(Run.flow_run_id).in_(live_flow_run_ids)
    runs = select(Run).filter_by(on_stack=True).order_by(col(Run.id))
    with workspace.db.read() as session:
        return list(session.exec(runs.where(is_open)))


def is_superseded(workspace: Workspace, run: Run) -> bool:
    """Say whether a later run has the episode, or its chapter has left the book."""
    if run.episode_id is None:
        return False
    with workspace.db.read() as session:
        runs = unfinished_runs(session, episode_id=run.episode_id)
        number = select(Chapter.number).join(Episode).where(Episode.id == run.episode_id)
        return any(other.id > run.id for other in runs) or session.exec(number).first() is None


def apply_if_unchanged(
    workspace: Workspace, seen: Run, transition: Transition, **fields: Any
) -> bool:
    """Apply the transition, unless its own process or the author has got there first."""
    with workspace.db.write() as session:
        run = session.get(Run, seen.id)
        if run is None or (run.state, run.flow_run_id) != (seen.state, seen.flow_run_id):
            return False
        return apply(run, transition, **fields)
