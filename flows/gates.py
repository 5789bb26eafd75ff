"""The gates at which an episode waits for its author."""

from contextlib import suppress

from inkreel.errors import Conflict
from models.tables import Decision, Gate
from operations.episodes.gates import approve, reach_gate
from operations.runs.context import InputsChanged, RunContext


class Unanswered(Exception):
    def __init__(self, question: Decision) -> None:
        self.question = question


def pass_gate(ctx: RunContext, gate: Gate) -> None:
    """Return if the work before this gate is approved, or can be without asking."""
    question, is_automatic = reach_gate(ctx, gate)
    if question is None:
        return None
    if not is_automatic:
        raise Unanswered(question)
    with suppress(Conflict):
        return approve(
            ctx.workspace, ctx.episode_id, gate, revision=question.revision, automatic=True
        )
    raise InputsChanged
