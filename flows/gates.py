"""The gates at which an episode waits for its author."""

from contextlib import suppress

from inkreel.errors import Conflict
from models.tables import Decision, Gate
from operations.episodes.gates import approve, reach_gate
from operations.runs.context import Job, Overtaken


class Unanswered(Exception):
    def __init__(self, question: Decision) -> None:
        self.question = question


def pass_gate(job: Job, gate: Gate) -> None:
    """Return if the work before this gate is approved, or can be without asking."""
    question, is_automatic = reach_gate(job, gate)
    if question is None:
        return None
    if not is_automatic:
        raise Unanswered(question)
    with suppress(Conflict):
        return approve(
            job.workspace, job.episode_id, gate, revision=question.revision, automatic=True
        )
    raise Overtaken
