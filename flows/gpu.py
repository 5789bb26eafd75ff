"""The flow of the `gpu` pool: one batch of pictures or music, with its model loaded once."""

import socket

from prefect import flow, get_client
from prefect.runtime import flow_run

from inkreel.providers.media_requests import MediaRequest
from tasks.gpu_worker import generate_batch

HOST_LABEL = "inkreel.host"


@flow(name="generate-media", persist_result=False)
def generate_media(orders: list[MediaRequest]) -> None:
    with get_client(sync_client=True) as client:
        client.update_flow_run_labels(flow_run.id, {HOST_LABEL: socket.gethostname()})
    generate_batch(orders)
