"""The decorator that ties a Prefect flow to its workspace and to a run in the database."""

import inspect
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec

from prefect import Flow, flow, states
from prefect.runtime import flow_run
from prefect.states import State

from flows.gates import OpenGate, suspend_at
from models.tables import RunKind
from models.workspace import Workspace
from operations.episodes.pipeline import step_label
from operations.episodes.produce import open_episode
from operations.runs.context import Cancelled, Parked, RunContext
from operations.runs.queue import get_run
from operations.runs.stack import adopt_flow_run, run_id_of
from tasks.context import active_run, providing
from tasks.progress import ProgressArtifacts

P = ParamSpec("P")

# A parameter would put the workspace's path in Prefect's records, and it could not be moved.
chosen_workspace: ContextVar[Workspace | None] = ContextVar("workspace", default=None)


def recorded_flow(
    kind: RunKind, name: str, run_name: str
) -> Callable[[Callable[P, OpenGate | None]], Flow[P, State | None]]:
    """Make a function a Prefect flow whose progress and ending are recorded as a run of `kind`.

    The function takes a `run_id`, and it and its tasks find the run with `current_run()`. If it
    returns an open gate, the flow is suspended there. Otherwise the run is finished.
    """

    def decorate(function: Callable[P, OpenGate | None]) -> Flow[P, State | None]:
        @wraps(function)
        def run(*args: P.args, **kwargs: P.kwargs) -> State | None:
            call = inspect.signature(function).bind(*args, **kwargs)
            call.apply_defaults()
            try:
                ctx = _run_context(kind, **call.arguments)
                with ctx.running(str(flow_run.id)), providing(active_run, ctx):
                    open_gate = function(*args, **kwargs)
                    if open_gate is None:
                        ctx.finish()
            except Cancelled:
                return states.Cancelled()
            except Parked as reason:  # the stack launches another flow when the time has come
                return states.Completed(name="Parked", message=str(reason))
            if open_gate:  # only here, when the episode's lock is free for the resumed flow
                suspend_at(open_gate)
            return None

        return flow(name=name, flow_run_name=run_name, persist_result=False)(run)

    return decorate


def _run_context(
    kind: RunKind,
    run_id: int | None,
    book: str | None = None,
    chapter: int | None = None,
    **parameters: Any,
) -> RunContext:
    """Return the run's context. A flow started in Prefect's UI has no `run_id`, and gets a run."""
    workspace = chosen_workspace.get() or Workspace()
    if run_id is None:
        run_id = run_id_of(workspace, str(flow_run.id))  # it may have been suspended before
    if run_id is None:
        episode_id = None
        if book and chapter is not None:
            episode_id = open_episode(workspace, book, chapter)
        run_id = adopt_flow_run(workspace, str(flow_run.id), kind, book, episode_id, **parameters)
    ctx = RunContext(workspace, get_run(workspace, run_id))
    if ctx.is_shown_in_prefect:
        ctx.observer = ProgressArtifacts(step_label)
    return ctx
