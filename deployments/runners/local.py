"""Running flows without the stack: in this process, on a temporary Prefect server."""

from contextlib import suppress
from functools import partial

from deployments.flow_registry import flow_of
from deployments.temporary_server.process import ServerDied, running_server
from inkreel.errors import InkreelError
from models.tables import RunState
from models.workspace import Workspace
from operations.runs.lifecycle import ACTIVE, Transition, apply, fail
from operations.runs.queue import changing_run, get_run
from operations.runs.stack import launch_of
from tasks.context import providing


class LocalRunner:
    on_stack = False

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def start(self, run_id: int) -> None:
        try:
            with running_server(on_death=partial(self._stop, run_id)):
                self._run_flow(run_id)
        except ServerDied as error:
            with changing_run(self._workspace, run_id) as run:
                # A run that has recorded its own ending has lost nothing by it.
                has_failed = apply(run, Transition.LOSE_SERVER, error=str(error))
            if has_failed:
                raise
        except Exception as error:
            close_run(self._workspace, run_id, error)
            raise
        finally:
            close_run(self._workspace, run_id)

    def _stop(self, run_id: int) -> None:
        """Have the flow stop at its next piece of work, as it does for a cancellation."""
        with suppress(InkreelError), changing_run(self._workspace, run_id) as run:
            if run.state in ACTIVE:
                apply(run, Transition.REQUEST_CANCEL)

    def _run_flow(self, run_id: int) -> None:
        from flows.context import chosen_workspace

        with providing(chosen_workspace, self._workspace):
            flow = flow_of(get_run(self._workspace, run_id).kind)
            ended = flow(**launch_of(self._workspace, run_id).parameters, return_state=True)
            if not (ended.is_cancelled() or ended.is_completed()):
                ended.result()  # raises what the flow raised


def close_run(workspace: Workspace, run_id: int, error: Exception | None = None) -> None:
    """End a run that this process can take no further, unless its flow has recorded its end."""
    with suppress(InkreelError), changing_run(workspace, run_id) as run:
        if run.state is RunState.PARKED:
            return
        if error:
            fail(run, error, workspace.settings)
        apply(run, Transition.CANCEL)
