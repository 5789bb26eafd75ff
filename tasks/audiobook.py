"""The steps of an audiobook. Each does only what is missing."""

from operations.editions import audiobook_proof, audiobook_steps
from operations.editions.audiobook import Audiobook
from operations.episodes.proof import STEP as PROOF
from operations.runs.context import RunContext
from tasks.policy import step


@step
def narrate(ctx: RunContext, audiobook: Audiobook) -> None:
    if audiobook.unspoken_characters:
        with ctx.step("narrate"):
            audiobook_steps.narrate(ctx, audiobook)


@step
def proof_listen(ctx: RunContext, audiobook: Audiobook) -> None:
    if audiobook.unheard_scenes:
        with ctx.step(PROOF):
            audiobook_proof.proof_listen(ctx, audiobook)


@step
def bind(ctx: RunContext, audiobook: Audiobook) -> None:
    if not audiobook.is_bound:
        with ctx.step("bind"):
            audiobook_steps.bind_chapters(ctx, audiobook)
