"""The steps of an audiobook. Each does only what is missing."""

from operations.editions import audiobook_proof, audiobook_steps
from operations.editions.audiobook import Audiobook
from operations.episodes.proof import STEP as PROOF
from operations.runs.context import Job
from tasks.policy import step


@step
def narrate(job: Job, audiobook: Audiobook) -> None:
    if audiobook.unspoken_characters:
        with job.step("narrate"):
            audiobook_steps.narrate(job, audiobook)


@step
def proof_listen(job: Job, audiobook: Audiobook) -> None:
    if audiobook.unheard_scenes:
        with job.step(PROOF):
            audiobook_proof.proof_listen(job, audiobook)


@step
def bind(job: Job, audiobook: Audiobook) -> None:
    if not audiobook.is_bound:
        with job.step("bind"):
            audiobook_steps.bind_chapters(job, audiobook)
