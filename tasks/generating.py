"""Having pictures and music made."""

from collections.abc import Iterator, Sequence

from inkreel.studio.orders import Order, fulfil
from operations.job import Job


def generate(job: Job, orders: Sequence[Order]) -> Iterator[tuple[Order, bool]]:
    """Yield each order once its file is in the store, and whether it was made just now."""
    for done, order in enumerate(orders):
        job.progress(done, len(orders))
        path = job.workspace.assets.path(order.kind, order.key)
        if is_new := not path.exists():
            fulfil(order, path)
        yield order, is_new
