"""The steps of an episode. Each does only what is missing."""

from operations.episodes import briefs, images, scene_edits, soundtrack
from operations.episodes import merge as finishing
from operations.episodes import narrate as narrating
from operations.episodes import segment as cuts
from operations.episodes.damage import clear_damage, verify_pictures
from operations.episodes.folders import lay_out
from operations.episodes.pipeline import ORDER, Step
from operations.episodes.state import read_state
from operations.runs.context import Job, Overtaken
from tasks.media import generate
from tasks.policy import step


@step
def segment(job: Job) -> None:
    if _is_due(job, Step.SEGMENT):
        with job.step(Step.SEGMENT):
            cuts.segment(job)
            briefs.brief_new_scenes(job)


@step
def narrate(job: Job) -> None:
    if _is_due(job, Step.NARRATE):
        with job.step(Step.NARRATE):
            briefs.brief_new_scenes(job)
            clear_damage(job)
            narrating.narrate(job)


@step
def paint(job: Job) -> None:
    if _is_due(job, Step.PAINT):
        with job.step(Step.PAINT):
            clear_damage(job)
            briefs.settle_missing_looks(job)
            while planned := {p.order: p for p in images.plan_pictures(job)}:
                for order, is_new in generate(job, list(planned)):
                    images.adopt_picture(job, planned[order], is_new=is_new)
            lay_out(job.workspace, job.episode_id)


@step
def apply_effects(job: Job) -> None:
    if _is_due(job, Step.EFFECTS):
        with job.step(Step.EFFECTS):
            scene_edits.settle_effects(job)


@step
def compose(job: Job) -> None:
    if _is_due(job, Step.COMPOSE):
        with job.step(Step.COMPOSE):
            clear_damage(job)
            for order, is_new in generate(job, soundtrack.plan_takes(job)):
                soundtrack.adopt_take(job, order, is_new=is_new)
            lay_out(job.workspace, job.episode_id)


@step
def merge(job: Job) -> None:
    if _is_due(job, Step.MERGE):
        with job.step(Step.MERGE):
            verify_pictures(read_state(job.workspace, job.episode_id))
            finishing.merge_episode(job)
    finishing.write_soundtrack(read_state(job.workspace, job.episode_id))


@step
def store(job: Job) -> None:
    if _is_due(job, Step.STORE):
        with job.step(Step.STORE):
            verify_pictures(read_state(job.workspace, job.episode_id))
            for warning in finishing.store_episode(job.workspace, job.episode_id):
                job.warn(warning)


def _is_due(job: Job, this: Step) -> bool:
    due = read_state(job.workspace, job.episode_id).next
    if ORDER.index(due) < ORDER.index(this):
        raise Overtaken
    return due is this
