"""The transitions between a run's states, and who may make them."""

import ast
import os
import re
import subprocess
import sys

import pytest

from inkreel.machine import BUNDLE
from models.tables import Run, RunKind, RunState
from operations.runs.lifecycle import Transition, apply, wait_at_gate, with_actual_state

UNFINISHED = "queued running waiting parked"
ALLOWED = {
    "BEGIN": (f"{UNFINISHED} finished failed", "running"),
    "WAIT_AT_GATE": ("running", "waiting"),
    "PARK": (UNFINISHED, "parked"),
    "REQUEUE": (UNFINISHED, "queued"),
    "FINISH": (UNFINISHED, "finished"),
    "FAIL": (UNFINISHED, "failed"),
    "REQUEST_CANCEL": (UNFINISHED, "cancelling"),
    "CANCEL": (f"{UNFINISHED} cancelling", "cancelled"),
    "LOSE_SERVER": ("queued running cancelling cancelled failed", "failed"),
    "DISMISS": ("failed", "cancelled"),
    "RETRY": ("finished failed cancelled", "queued"),
}
MACHINERY = ("operations/runs/", "deployments/runners/", "deployments/stack/", "models/")


def source_nodes():
    for package in ("ui", "deployments", "flows", "tasks", "operations", "models"):
        for path in (BUNDLE / package).rglob("*.py"):
            text = path.read_text("utf-8")
            if "RunState" in text or "on_stack" in text:
                for node in ast.walk(ast.parse(text)):
                    yield path.relative_to(BUNDLE).as_posix(), node


def sets_a_state(node):
    if isinstance(node, ast.Assign):
        targets = [part for target in node.targets for part in ast.walk(target)]
        is_state = any(getattr(part, "attr", "") == "state" for part in targets)
        return is_state and "RunState." in ast.unparse(node.value)
    is_update = isinstance(node, ast.Call) and "update" in ast.unparse(node.func)
    return is_update and "RunState." in ast.unparse(node)


def test_the_transitions_are_the_allowed_ones():
    assert set(Transition.__members__) == {t.name for t in Transition} == set(ALLOWED)
    for name, (sources, target) in ALLOWED.items():
        for state in RunState:
            run = Run(kind=RunKind.LOCK, state=state)
            changed = apply(run, Transition[name], error="Why.")
            expected = (True, target, "Why.") if state in sources.split() else (False, state, None)
            assert (changed, run.state, run.error) == expected, (name, state)


def test_the_diagram_in_the_docs_shows_every_transition_and_only_allowed_ones():
    page = (BUNDLE / "docs" / "development" / "runs.md").read_text("utf-8")
    arrows = re.findall(r"(\w+) --> (\w+): (\w+)", page)
    assert {name for _, _, name in arrows} == set(Transition.__members__)
    for source, target, name in arrows:
        sources = UNFINISHED.split() if source == "Unfinished" else [source]
        assert set(sources) <= set(Transition[name].sources) and target == Transition[name].target


def test_no_other_module_changes_a_state():
    assert {path for path, node in source_nodes() if sets_a_state(node)} == set()


def test_only_the_run_machinery_asks_whether_a_run_is_on_the_stack():
    askers = {path for path, node in source_nodes() if getattr(node, "attr", "") == "on_stack"}
    assert askers and [path for path in askers if not path.startswith(MACHINERY)] == []


@pytest.mark.parametrize(("on_stack", "state"), [(True, "waiting"), (False, "running")])
def test_only_the_stack_holds_a_run_at_a_gate(on_stack, state):
    run = Run(kind=RunKind.PRODUCE, state=RunState.RUNNING, on_stack=on_stack)
    wait_at_gate(run, "scenes-rev-1")
    assert run.state == state


def test_a_run_whose_process_has_gone_is_shown_as_failed_but_not_changed():
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    run = Run(id=1, kind=RunKind.LOCK, state=RunState.RUNNING, process_id=os.getpid())
    assert with_actual_state(run).state is RunState.RUNNING
    run.process_id = ended.pid
    assert (with_actual_state(run).state, run.state) == (RunState.FAILED, RunState.RUNNING)
