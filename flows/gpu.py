"""One batch of pictures or music, on the `gpu` pool. Its model is loaded once."""

import socket

from prefect import flow, get_client
from prefect.runtime import flow_run

from inkreel.providers.context import ProviderContext
from inkreel.providers.gpu.file_exchange import FileExchange
from inkreel.providers.media_requests import MediaGenerator, MediaRequest
from inkreel.settings import default_home, load_settings
from tasks.gpu_worker import make_and_hand_over
from tasks.reporting import ProgressArtifacts

HOST_LABEL = "inkreel.host"


@flow(name="generate-media", persist_result=False)
def generate_media(orders: list[MediaRequest]) -> None:
    with get_client(sync_client=True) as client:
        client.update_flow_run_labels(flow_run.id, {HOST_LABEL: socket.gethostname()})
    settings = load_settings(default_home())
    exchange, report = FileExchange(settings.store, default_home()), ProgressArtifacts()
    with MediaGenerator(ProviderContext(settings)) as workshop:
        for done, order in enumerate(orders, 1):
            make_and_hand_over(order, workshop, exchange)
            report("Generating", done / len(orders))
