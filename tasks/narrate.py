"""The steps that narrate an episode and proof-listen to it."""

from operations.episodes import briefs, proof
from operations.episodes import narrate as narrating
from operations.episodes.damage import clear_damage
from tasks.context import current_run
from tasks.policy import retrying_task


@retrying_task("Narrate")
def narrate() -> None:
    ctx = current_run()
    briefs.brief_new_scenes(ctx)
    clear_damage(ctx)
    narrating.narrate(ctx)


@retrying_task("Proof-listen")
def proof_listen() -> None:
    proof.proof_listen(current_run())
