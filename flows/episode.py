"""From a locked chapter to a stored episode."""

from prefect import flow
from prefect.runtime import flow_run

from flows.context import open_job
from flows.gates import Unanswered, pass_gate
from models.tables import Gate, RunState
from operations.episodes.producing import name_providers
from operations.job import Job, Overtaken
from tasks import episode as steps


@flow(name="produce-episode", persist_result=False)
def produce_episode(run_id: int) -> None:
    job = open_job(run_id)
    with job.running(str(flow_run.id)):
        name_providers(job)
        while True:
            try:
                _go_through_the_steps(job)
                break
            except Unanswered:
                break
            except Overtaken:
                continue
        job.update(state=RunState.FINISHED)


def _go_through_the_steps(job: Job) -> None:
    steps.segment(job)
    pass_gate(job, Gate.SEGMENTATION)
    steps.narrate(job)
    steps.paint(job)
    steps.apply_effects(job)
    pass_gate(job, Gate.SCENES)
    steps.compose(job)
    pass_gate(job, Gate.SOUNDTRACK)
    steps.merge(job)
    pass_gate(job, Gate.FINAL)
    steps.store(job)
