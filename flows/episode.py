"""From a locked chapter to a stored episode."""

from flows.context import recorded_flow
from flows.gates import OpenGate, Unanswered, pass_gate, record_answers
from models.tables import Decision, Gate, RunKind
from operations.episodes.edits import agree_to_redo
from operations.episodes.produce import name_providers
from operations.runs.context import InputsChanged, RunContext
from tasks import episode as steps
from tasks.context import current_run
from tasks.reporting import publish_summary
from tasks.summary import summarise_episode, tabulate_scenes


@recorded_flow(RunKind.PRODUCE, "produce-episode", "{book}, chapter {chapter}")
def produce_episode(
    book: str, chapter: int, yes: bool = False, run_id: int | None = None
) -> OpenGate | None:
    """Produce a locked chapter. `yes` approves every gate; leave `run_id` empty."""
    ctx = current_run()
    name_providers(ctx)
    if not ctx.run.on_stack:
        _go_until_a_gate_or_the_end(ctx)
        return None
    record_answers(ctx)
    question = _go_until_a_gate_or_the_end(ctx)
    summary = summarise_episode(ctx)
    publish_summary(f"{summary}\n\n{tabulate_scenes(ctx)}")
    return OpenGate(question, summary) if question else None


def _go_until_a_gate_or_the_end(ctx: RunContext) -> Decision | None:
    while True:
        try:
            steps.segment(ctx)
            pass_gate(ctx, Gate.SEGMENTATION)
            # A retry, a resumed run and Prefect's own Run button have asked nobody.
            agree_to_redo(ctx.workspace, [ctx.episode_id], pay_again=False)
            steps.narrate(ctx)
            steps.proof_listen(ctx)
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
