"""From a locked chapter to a stored episode."""

from prefect import flow
from prefect.states import State

from flows.context import ended_by, run_context
from flows.gates import Unanswered, pass_gate
from flows.suspension import record_answers, suspend_at
from models.tables import Decision, Gate, RunKind, RunState
from operations.episodes.edits import agree_to_redo
from operations.episodes.produce import name_providers
from operations.runs.context import Cancelled, InputsChanged, Parked, RunContext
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
        with run_context(RunKind.PRODUCE, run_id, book, chapter, yes=yes) as ctx:
            name_providers(ctx)
            if ctx.run.on_stack:
                record_answers(ctx)
            question = _go_until_a_gate_or_the_end(ctx)
            if ctx.run.on_stack:
                summary = summarise_episode(ctx)
                publish_summary(f"{summary}\n\n{tabulate_scenes(ctx)}")
            if not (question and ctx.run.on_stack):
                ctx.update(state=RunState.FINISHED)
                return None
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    suspend_at(question, summary)
    return None


def _go_until_a_gate_or_the_end(ctx: RunContext) -> Decision | None:
    while True:
        try:
            steps.segment(ctx)
            pass_gate(ctx, Gate.SEGMENTATION)
            # A retry, a resumed run and Prefect's own Run button have asked nobody.
            agree_to_redo(ctx.workspace, [ctx.episode_id], pay_again=False)
            steps.narrate(ctx)
            proof_listen(ctx)
            steps.paint(ctx)
            steps.apply_effects(ctx)
            pass_gate(ctx, Gate.SCENES)
            steps.compose(ctx)
            pass_gate(ctx, Gate.SOUNDTRACK)
            steps.merge(ctx)
            pass_gate(ctx, Gate.FINAL)
            steps.store(ctx)
        except Unanswered as gate:
            return gate.question
        except InputsChanged:
            continue
        return None
