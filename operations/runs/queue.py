"""Queueing runs and following them."""

import time
from typing import Any

import psutil
from sqlmodel import Session, col, select

from inkreel.errors import InkreelError, NotFound
from inkreel.settings import Settings
from models.tables import Run, RunKind, RunState
from models.tables.columns import now
from models.workspace import Workspace
from operations.runs.runner import Runner

UNFINISHED = (RunState.QUEUED, RunState.RUNNING, RunState.WAITING, RunState.PARKED)
CANCELLED = (RunState.CANCELLING, RunState.CANCELLED)
STEP_LABELS = {
    "passages": "Cutting passages",
    "style": "Choosing style examples",
    "embed": "Embedding",
    "segment": "Cutting scenes",
    "narrate": "Narrating",
    "proof": "Proof-listening",
    "paint": "Painting",
    "effects": "Applying effects",
    "compose": "Composing",
    "merge": "Merging",
    "store": "Storing",
    "check": "Checking",
    "summary": "Summarising",
    "handoff": "Noting the handoff and threads",
    "cast": "Noting the cast and scene",
    "notes": "Learning from feedback",
    "world": "Summing up the book",
    "concept": "Designing a concept",
    "jacket": "Designing the cast and blurb",
    "plan": "Planning chapters",
    "stage": "Staging the chapter",
    "write": "Writing",
    "judge": "Judging and revising",
    "claims": "Noting what is true",
    "doubts": "Judging doubtful facts",
    "plot": "Reading for plot holes",
    "review": "Reviewing the phrases",
    "render": "Preparing the video",
    "upload": "Uploading",
    "listing": "Finishing it on YouTube",
    "bind": "Binding the audiobook",
}
KIND_LABELS = {
    RunKind.LOCK: "story memory",
    RunKind.CHECKUP: "check-up",
    RunKind.COMMISSION: "commission",
    RunKind.WRITE: "writing",
    RunKind.REWRITE: "rewriting",
    RunKind.WORLD: "summing up",
    RunKind.STYLE: "style review",
    RunKind.CHECK: "continuity check",
    RunKind.UPLOAD: "upload",
    RunKind.AUDIOBOOK: "audiobook",
}
_POLL_SECONDS = 0.3


def queue_run(
    session: Session,
    runner: Runner,
    kind: RunKind,
    book_id: int | None,
    episode_id: int | None = None,
    **parameters: Any,
) -> Run:
    run = Run(
        kind=kind,
        book_id=book_id,
        episode_id=episode_id,
        parameters=parameters,
        on_stack=runner.on_stack,
        process_id=None if runner.on_stack else psutil.Process().pid,
    )
    session.add(run)
    session.flush()
    return run


def get_run(workspace: Workspace, run_id: int) -> Run:
    with workspace.db.read() as session:
        return find_run(session, run_id)


def find_run(session: Session, run_id: int) -> Run:
    if run := session.get(Run, run_id):
        return run
    raise NotFound(f"There is no run {run_id}; its book may have been deleted.")


def update_run(workspace: Workspace, run_id: int, **fields: Any) -> None:
    with workspace.db.write() as session:
        find_run(session, run_id).sqlmodel_update({**fields, "updated_at": now()})


def unfinished_runs(session: Session, **match: Any) -> list[Run]:
    query = select(Run).filter_by(**match).where(col(Run.state).in_(UNFINISHED))
    return [run for run in session.exec(query.order_by(col(Run.id))) if not was_cut_off(run)]


def was_cut_off(run: Run) -> bool:
    """Say whether the command that held this run has gone without a word."""
    if run.on_stack or run.state not in UNFINISHED or run.process_id is None:
        return False
    try:
        process = psutil.Process(run.process_id)
        # After a restart, another program may have the same id.
        is_newer = process.create_time() > run.updated_at.timestamp() + 2
        return is_newer or process.status() == psutil.STATUS_ZOMBIE
    except psutil.Error:
        return True


def wait_for_run(workspace: Workspace, run_id: int, runner: Runner) -> Run:
    """Return once the run has ended or waits at a gate; raise if it has failed."""
    while (run := get_run(workspace, run_id)).state in (RunState.QUEUED, RunState.RUNNING):
        if not runner.on_stack:
            raise InkreelError(
                "`inkreel up` stopped before the run ended. Nothing finished was lost: "
                "start it again, or run this command again without it."
            )
        time.sleep(_POLL_SECONDS)
    if run.state is RunState.FAILED:
        raise InkreelError(run.error or "The run failed.")
    if run.state is RunState.PARKED:
        how = "`inkreel up` goes on with it then" if runner.on_stack else "Run this again then"
        raise InkreelError(f"{why_parked(run, workspace.settings)} {how}.")
    if run.state in CANCELLED:
        raise InkreelError("The run was cancelled.")
    return run


def why_waiting(run: Run) -> str | None:
    """Say which busy service a running run is waiting for, if any."""
    return run.error if run.state is RunState.RUNNING else None


def why_parked(run: Run, settings: Settings) -> str:
    assert run.resume_at
    until = f"{settings.local_time(run.resume_at):%H:%M on %A}"
    return f"{run.error} All finished work is kept, and the run is parked until {until}."


def describe_run(run: Run) -> str:
    where = "on the stack" if run.on_stack else f"in process {run.process_id}"
    doing = f", at the step “{run.step}”" if run.step else ""
    minutes = (now() - run.created_at).total_seconds() // 60
    when = f"{minutes:,.0f} min ago" if minutes > 0 else "just now"
    return f"run {run.id}, started {when} {where}{doing}"


def run_tag(run: Run) -> str:
    """Return a name for the run that no other workspace on the same Prefect server has used."""
    return f"inkreel-run-{run.id}-{run.created_at:%Y%m%d%H%M%S}"
