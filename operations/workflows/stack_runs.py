"""What the stack needs to know and record about the runs that it carries out."""

from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col, or_, select

from models.queries.books import find_book
from models.tables import Book, Chapter, Episode, Run, RunKind, RunState
from models.workspace import Workspace
from operations.episodes.gates import question_key
from operations.episodes.produce import open_episode
from operations.episodes.state import load_state
from operations.runs.context import busy_with
from operations.runs.lifecycle import OPEN, Transition, apply
from operations.runs.queue import KIND_LABELS, find_run, unfinished_runs


@dataclass(frozen=True)
class Launch:
    """How a run's flow is called."""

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


def adopt_flow_run(
    workspace: Workspace,
    flow_run_id: str,
    kind: RunKind,
    slug: str | None,
    chapter: int | None,
    **parameters: object,
) -> int:
    """Return the run of a flow that was started in Prefect, making one the first time."""
    with workspace.db.read() as session:
        if known := session.exec(select(Run.id).filter_by(flow_run_id=flow_run_id)).first():
            return known
    episode_id = open_episode(workspace, slug, chapter) if slug and chapter is not None else None
    with workspace.db.write() as session:
        if episode_id and (others := unfinished_runs(session, episode_id=episode_id)):
            raise busy_with(others)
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
    is_open = col(Run.state).in_(OPEN)
    runs = select(Run).filter_by(on_stack=True).order_by(col(Run.id))
    with workspace.db.read() as session:
        return list(
            session.exec(runs.where(or_(is_open, col(Run.flow_run_id).in_(live_flow_run_ids))))
        )


def has_its_answer(workspace: Workspace, run: Run) -> bool:
    """Say whether a run at a gate can go on: it was answered, or the work has changed."""
    if run.state is not RunState.WAITING or run.episode_id is None:
        return True
    with workspace.db.read() as session:
        state = load_state(workspace, session, run.episode_id)
    question = state.question
    return (
        question is None
        or question_key(question) != run.question
        or question.gate in state.project.skipped_gates
        or bool(run.parameters.get("yes"))
    )


def is_overtaken(workspace: Workspace, run: Run) -> bool:
    """Say whether a later run has the episode, or its chapter has left the book."""
    if run.episode_id is None:
        return False
    with workspace.db.read() as session:
        later = [r for r in unfinished_runs(session, episode_id=run.episode_id) if r.id > run.id]
        return bool(later) or not _is_in_its_book(session, run.episode_id)


def apply_if_unchanged(
    workspace: Workspace, seen: Run, transition: Transition, **fields: Any
) -> bool:
    """Apply the transition, unless its own process or the author has got there first."""
    with workspace.db.write() as session:
        run = session.get(Run, seen.id)
        if run is None or (run.state, run.flow_run_id) != (seen.state, seen.flow_run_id):
            return False
        return apply(run, transition, **fields)


def _is_in_its_book(session: Session, episode_id: int) -> bool:
    number = select(Chapter.number).join(Episode).where(Episode.id == episode_id)
    return session.exec(number).first() is not None
