"""A GPU worker's side of a job: prompts in, files out, and no database."""

from pathlib import Path

from inkreel.files import temporary_folder
from inkreel.native_libraries import explain_load_failures
from inkreel.providers.gpu.file_exchange import FileExchange
from inkreel.providers.media_requests import MediaGenerator, MediaRequest
from tasks.policy import step


@step
def make_and_hand_over(
    order: MediaRequest, workshop: MediaGenerator, exchange: FileExchange
) -> None:
    if exchange.has(order):
        return
    with temporary_folder() as scratch, explain_load_failures():
        path = Path(scratch, f"made{order.kind.value[1]}")
        exchange.put(order, path, workshop.fulfil(order, path))
