"""From a locked chapter to a stored episode."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, running_job
from flows.gates import Unanswered, pass_gate
from flows.suspension import record_answers, suspend_at
from models.tables import Decision, Gate, RunKind, RunState
from operations.episodes.edits import agree_to_redo
from operations.episodes.produce import name_providers
from operations.runs.context import Cancelled, Job, Overtaken, Parked
from tasks import episode as steps
from tasks.proof import proof_listen
from tasks.reporting import publish_summary
from tasks.summary import summarise_episode, tabulate_scenes


@flow(name="produce-episode", flow_run_name="{book}, chapter {chapter}", persist_result=False)
def produce_episode(
    book: str, chapter: int, yes: bool = False, run_id: int | None = None
) -> State | None:
    """Produce a locked chapter. `yes` approves every gate; leave `run_id` empty."""
    try:
        with running_job(RunKind.PRODUCE, run_id, book, chapter, yes=yes) as job:
            name_providers(job)
            if job.run.on_stack:
                record_answers(job)
            question = _go_until_a_gate_or_the_end(job)
            if job.run.on_stack:
                summary = summarise_episode(job)
                publish_summary(f"{summary}\n\n{tabulate_scenes(job)}")
            if not (question and job.run.on_stack):
                job.update(state=RunState.FINISHED)
                return None
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    suspend_at(question, summary)
    return None


def _go_until_a_gate_or_the_end(job: Job) -> Decision | None:
    while True:
        try:
            steps.segment(job)
            pass_gate(job, Gate.SEGMENTATION)
            # A retry, a resumed run and Prefect's own Run button have asked nobody.
            agree_to_redo(job.workspace, [job.episode_id], pay_again=False)
            steps.narrate(job)
            proof_listen(job)
            steps.paint(job)
            steps.apply_effects(job)
            pass_gate(job, Gate.SCENES)
            steps.compose(job)
            pass_gate(job, Gate.SOUNDTRACK)
            steps.merge(job)
            pass_gate(job, Gate.FINAL)
            steps.store(job)
        except Unanswered as gate:
            return gate.question
        except Overtaken:
            continue
        return None
