"""Having pictures and music made."""

from collections.abc import Iterator, Sequence

from inkreel.studio.orders import Order, fulfil
from operations.job import Job
from tasks.gpu_pool import generate_on_pool


def generate(job: Job, orders: Sequence[Order]) -> Iterator[tuple[Order, bool]]:
    """Yield each order once its file is in the store, and whether it was made just now."""
    found = [order for order in orders if job.workspace.assets.has(order.kind, order.key)]
    yield from ((order, False) for order in found)
    wanted = [order for order in orders if order not in found]
    job.progress(len(found), len(orders))
    make = generate_on_pool if job.run.on_stack else _generate_here
    for done, order in enumerate(make(job, wanted), len(found) + 1):
        yield order, True
        job.progress(done, len(orders))


def _generate_here(job: Job, orders: Sequence[Order]) -> Iterator[Order]:
    for order in orders:
        fulfil(order, job.workspace.assets.path(order.kind, order.key))
        yield order
