"""How a flow finds its workspace and its run."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from prefect import states
from prefect.runtime import flow_run
from prefect.states import State

from models.tables import RunKind
from models.workspace import Workspace
from operations.runs.context import Cancelled, Parked, RunContext
from operations.runs.queue import STEP_LABELS, get_run
from operations.workflows.stack_runs import adopt_flow_run
from tasks.reporting import ProgressArtifacts

# A parameter would put the workspace's path in Prefect's records, and it could not be moved.
chosen_workspace: ContextVar[Workspace | None] = ContextVar("workspace", default=None)


@contextmanager
def run_context(
    kind: RunKind,
    run_id: int | None,
    book: str | None = None,
    chapter: int | None = None,
    **parameters: object,
) -> Iterator[RunContext]:
    """A flow started by hand in Prefect's pages has no `run_id`, and is given a run here."""
    workspace = chosen_workspace.get() or Workspace()
    if run_id is None:
        run_id = adopt_flow_run(workspace, str(flow_run.id), kind, book, chapter, **parameters)
    run = get_run(workspace, run_id)
    ctx = RunContext(workspace, run, ProgressArtifacts(STEP_LABELS) if run.on_stack else None)
    with ctx.running(str(flow_run.id)):
        yield ctx


def ended_by(stop: Cancelled | Parked) -> State:
    """A parked run's flow ends, and the stack launches another when its time has come."""
    if isinstance(stop, Parked):
        return states.Completed(name="Parked", message=str(stop))
    return states.Cancelled()
