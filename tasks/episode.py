"""The steps of an episode. Each does only what is missing."""

from operations.episodes import briefs, images, scene_edits, soundtrack
from operations.episodes import merge as finishing
from operations.episodes import segment as cuts
from operations.episodes.damage import clear_damage, verify_pictures
from operations.episodes.folders import lay_out
from operations.episodes.pipeline import ORDER, Step
from operations.episodes.state import read_state
from operations.narration.proof import unheard_scenes
from operations.runs.context import InputsChanged, RunContext
from tasks import narrate as narration
from tasks.media import generate
from tasks.policy import step


@step
def segment(ctx: RunContext) -> None:
    if _is_due(ctx, Step.SEGMENT):
        with ctx.step(Step.SEGMENT):
            cuts.segment(ctx)
            briefs.brief_new_scenes(ctx)


def narrate(ctx: RunContext) -> None:
    if _is_due(ctx, Step.NARRATE):
        with ctx.step(Step.NARRATE):
            narration.narrate()


def proof_listen(ctx: RunContext) -> None:
    if unheard_scenes(read_state(ctx.workspace, ctx.episode_id)):
        with ctx.step("proof"):
            narration.proof_listen()


@step
def paint(ctx: RunContext) -> None:
    if _is_due(ctx, Step.PAINT):
        with ctx.step(Step.PAINT):
            clear_damage(ctx)
            briefs.settle_missing_looks(ctx)
            while planned := {p.order: p for p in images.plan_pictures(ctx)}:
                for order, is_new in generate(ctx, list(planned)):
                    images.adopt_picture(ctx, planned[order], is_new=is_new)
            lay_out(ctx.workspace, ctx.episode_id)


@step
def apply_effects(ctx: RunContext) -> None:
    if _is_due(ctx, Step.EFFECTS):
        with ctx.step(Step.EFFECTS):
            scene_edits.settle_effects(ctx)


@step
def compose(ctx: RunContext) -> None:
    if _is_due(ctx, Step.COMPOSE):
        with ctx.step(Step.COMPOSE):
            clear_damage(ctx)
            for order, is_new in generate(ctx, soundtrack.plan_takes(ctx)):
                soundtrack.adopt_take(ctx, order, is_new=is_new)
            lay_out(ctx.workspace, ctx.episode_id)


@step
def merge(ctx: RunContext) -> None:
    if _is_due(ctx, Step.MERGE):
        with ctx.step(Step.MERGE):
            verify_pictures(read_state(ctx.workspace, ctx.episode_id))
            finishing.merge_episode(ctx)
    finishing.write_soundtrack(read_state(ctx.workspace, ctx.episode_id))


@step
def store(ctx: RunContext) -> None:
    if _is_due(ctx, Step.STORE):
        with ctx.step(Step.STORE):
            verify_pictures(read_state(ctx.workspace, ctx.episode_id))
            for warning in finishing.store_episode(ctx.workspace, ctx.episode_id):
                ctx.warn(warning)


def _is_due(ctx: RunContext, this: Step) -> bool:
    due = read_state(ctx.workspace, ctx.episode_id).next
    if ORDER.index(due) < ORDER.index(this):
        raise InputsChanged
    return due is this
