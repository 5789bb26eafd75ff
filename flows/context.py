"""How a flow finds its workspace and its run."""

from contextvars import ContextVar

from models.workspace import Workspace
from operations.job import Job
from operations.runs import get_run

# A parameter would put the workspace's path in Prefect's records, and it could not be moved.
chosen_workspace: ContextVar[Workspace | None] = ContextVar("workspace", default=None)


def open_job(run_id: int) -> Job:
    workspace = chosen_workspace.get() or Workspace()
    return Job(workspace, get_run(workspace, run_id))
