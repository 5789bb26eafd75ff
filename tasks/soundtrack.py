"""The step that composes the soundtrack's takes."""

from inkreel.providers.media_requests import MediaRequest
from operations.episodes import soundtrack
from operations.episodes.damage import clear_damage
from tasks.context import current_run
from tasks.media import generate_files, make_file, update_folder
from tasks.policy import retrying_task


def compose() -> None:
    requests = plan_takes()
    for number, is_new in generate_files(compose_take, requests):
        record_take(number, requests[number], is_new)
    update_folder()


@retrying_task("Plan the takes")
def plan_takes() -> dict[int, MediaRequest]:
    ctx = current_run()
    clear_damage(ctx)
    return soundtrack.plan_takes(ctx)


@retrying_task("Compose take {number}")
def compose_take(number: int, request: MediaRequest) -> int:
    make_file(request)
    return number


@retrying_task("Record take {number}")
def record_take(number: int, request: MediaRequest, is_new: bool) -> None:
    soundtrack.record_take(current_run(), request, is_new=is_new)
