"""Proof-listening: a step of its own, after the narration."""

from operations.episodes import proof
from operations.runs.context import Job
from tasks.policy import step


@step
def proof_listen(job: Job) -> None:
    if proof.has_unheard_scenes(job):
        with job.step(proof.STEP):
            proof.proof_listen(job)
