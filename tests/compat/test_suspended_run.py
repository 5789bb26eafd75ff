"""What Prefect holds of a run that 0.1.0 left suspended at a gate must still lead to that run."""

from datetime import UTC, datetime

from deployments.flow_registry import deployment_of, flow_of
from inkreel.gates import Gate
from models.tables import Decision, Run, RunKind
from operations.episodes.gates import question_key
from operations.runs.queue import run_tag

# As the release's stack stored them.
DEPLOYMENT = "produce-episode/episodes"
PARAMETERS = {"book": "low-tide", "chapter": 1, "run_id": 2, "yes": False}
TAG = "inkreel-run-2-20270101072356"
QUESTION = "scenes-rev-1"


def test_the_flow_takes_the_stored_parameters():
    assert deployment_of(RunKind.PRODUCE) == DEPLOYMENT
    assert flow_of(RunKind.PRODUCE).validate_parameters(PARAMETERS) == PARAMETERS


def test_the_reconciler_recognises_the_stored_tag_and_question():
    """It cancels a flow run whose tag it does not know, and resumes one whose question differs."""
    run = Run(id=2, kind=RunKind.PRODUCE, created_at=datetime(2027, 1, 1, 7, 23, 56, tzinfo=UTC))
    assert run_tag(run) == TAG
    assert question_key(Decision(gate=Gate.SCENES, revision=1)) == QUESTION


def test_each_kind_of_run_has_the_flow_that_its_deployment_names():
    for kind in RunKind:
        assert flow_of(kind).name == deployment_of(kind).partition("/")[0]
