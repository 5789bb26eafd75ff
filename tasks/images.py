"""The steps that give each scene its picture and its effect."""

from inkreel.providers.media_requests import MediaRequest
from operations.episodes import briefs, images
from operations.episodes.damage import clear_damage
from operations.episodes.images import PlannedPicture
from tasks.context import current_run
from tasks.media import generate_files, make_file, update_folder
from tasks.policy import retrying_task


def paint() -> None:
    prepare_pictures()
    while planned := plan_pictures():
        requests = {number: picture.request for number, picture in planned.items()}
        for number, is_new in generate_files(paint_scene, requests):
            record_picture(number, planned[number], is_new)
    update_folder()


@retrying_task("Prepare the pictures")
def prepare_pictures() -> None:
    ctx = current_run()
    clear_damage(ctx)
    briefs.describe_missing_looks(ctx)


@retrying_task("Plan the pictures")
def plan_pictures() -> dict[int, PlannedPicture]:
    """Return what is still to be painted, by scene number."""
    return {picture.scene_number: picture for picture in images.plan_pictures(current_run())}


@retrying_task("Paint scene {number}")
def paint_scene(number: int, request: MediaRequest) -> int:
    make_file(request)
    return number


@retrying_task("Record the picture of scene {number}")
def record_picture(number: int, picture: PlannedPicture, is_new: bool) -> None:
    images.record_picture(current_run(), picture, is_new=is_new)


@retrying_task("Apply the effects")
def apply_effects() -> None:
    images.assign_effects(current_run())
