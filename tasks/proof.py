"""Proof-listening: a step of its own, after the narration."""

from operations.episodes import proof
from operations.runs.context import RunContext
from tasks.policy import step


@step
def proof_listen(ctx: RunContext) -> None:
    if proof.has_unheard_scenes(ctx):
        with ctx.step(proof.STEP):
            proof.proof_listen(ctx)
