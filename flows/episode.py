"""The flow that takes a locked chapter to a stored episode, by the table of steps."""

from contextlib import suppress
from pkgutil import resolve_name

from flows.context import recorded_flow
from flows.gates import OpenGate, pass_gate, record_answers
from inkreel.gates import Gate
from models.tables import Decision, RunKind
from operations.episodes.edits import agree_to_redo
from operations.episodes.pipeline import PIPELINE, Stage
from operations.episodes.produce import report_providers
from operations.episodes.state import read_state
from operations.runs.context import InputsChanged, RunContext
from tasks.context import current_run
from tasks.summary import publish_summary, summarise_episode


@recorded_flow(RunKind.PRODUCE, "produce-episode", "{book}, chapter {chapter}")
def produce_episode(
    book: str, chapter: int, yes: bool = False, run_id: int | None = None
) -> OpenGate | None:
    """Produce a locked chapter. `yes` approves every gate; leave `run_id` empty."""
    ctx = current_run()
    report_providers(ctx)
    if not ctx.waits_at_gates:
        _run_pipeline(ctx)
        return None
    record_answers(ctx)
    question = _run_pipeline(ctx)
    summary = summarise_episode(ctx)
    publish_summary(ctx, summary)
    return OpenGate(question, summary) if question else None


def _run_pipeline(ctx: RunContext) -> Decision | None:
    """Return the question of the first gate that needs the author, or None at the end."""
    while True:
        with suppress(InputsChanged):  # the author has edited something: start from the top
            for stage in PIPELINE:
                if not isinstance(stage.name, Gate):
                    _run_step(ctx, stage)
                elif question := pass_gate(ctx, stage.name):
                    return question
                elif stage.name is Gate.SEGMENTATION:
                    # Paid work follows, and a retry, a resumed run or Prefect's own Run button
                    # has not asked the author about paying again.
                    agree_to_redo(ctx.workspace, [ctx.episode_id], pay_again=False)
            return None


def _run_step(ctx: RunContext, step: Stage) -> None:
    state = read_state(ctx.workspace, ctx.episode_id)
    if not state.has_reached(step.name):
        raise InputsChanged
    if not step.is_done(state):
        with ctx.step(step.name):
            resolve_name(step.run)()
