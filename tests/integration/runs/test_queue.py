"""Joining and taking over runs, with and without the stack."""

from dataclasses import dataclass, field

import pytest

from inkreel.errors import Conflict
from models.tables import RunKind, RunState
from models.workspace import Workspace
from operations.runs.queue import get_run, queue_and_start, unfinished_runs


@dataclass
class RecordingRunner:
    workspace: Workspace
    on_stack: bool
    started: list = field(default_factory=list)

    def start(self, run_id):
        self.started.append(get_run(self.workspace, run_id).id)  # so its row is committed


def ask_for_a_run(runner):
    with queue_and_start(runner.workspace, runner) as queue:
        runs = unfinished_runs(queue.session)
        if not queue.join(runs):
            at_work = queue.at_work(runs)
            queue.take_over([run for run in runs if run not in at_work])
            queue.add(RunKind.CHECKUP, None)


@pytest.mark.parametrize(
    ("first_on_stack", "second_on_stack", "started", "state_of_first"),
    [
        (True, True, [1], RunState.QUEUED),
        (True, False, [2], RunState.CANCELLING),
        (False, True, [2], RunState.QUEUED),
        (False, False, [2], RunState.QUEUED),
    ],
)
def test_only_the_stacks_run_is_joined_and_only_a_stranded_one_taken_over(
    tmp_path, first_on_stack, second_on_stack, started, state_of_first
):
    workspace = Workspace(tmp_path)
    ask_for_a_run(RecordingRunner(workspace, first_on_stack))
    second = RecordingRunner(workspace, second_on_stack)
    ask_for_a_run(second)
    assert (second.started, get_run(workspace, 1).state) == (started, state_of_first)


def test_a_run_whose_transaction_fails_is_not_started(tmp_path):
    runner = RecordingRunner(Workspace(tmp_path), on_stack=True)
    with pytest.raises(Conflict), queue_and_start(runner.workspace, runner) as queue:
        queue.add(RunKind.CHECKUP, None)
        raise Conflict("No.")
    assert runner.started == []
