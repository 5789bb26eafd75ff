"""Having pictures and music made."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePath

from inkreel.machine import core_count
from inkreel.providers.media_requests import Order, Receipt, Workshop
from inkreel.providers.registry import Place, split
from operations.providers.metering import record_own_work
from operations.runs.context import Job
from tasks.gpu_pool import generate_on_pool

_MOST_AT_ONCE = 4


def generate(job: Job, orders: Sequence[Order]) -> Iterator[tuple[Order, bool]]:
    """Yield each order once its file is in the store, and whether it was made just now."""
    found = [order for order in orders if job.workspace.assets.has(order.kind, order.key)]
    yield from ((order, False) for order in found)
    wanted = [order for order in orders if order not in found]
    for order in wanted:
        if order.place is Place.SERVICE:
            job.workspace.assets.refuse_to_pay_again(order.kind, order.key, "An earlier picture")
    job.progress(len(found), len(orders))
    # A service needs no GPU, and its calls must pass the workspace's spending caps.
    is_for_pool = job.run.on_stack and all(order.place is not Place.SERVICE for order in wanted)
    make = generate_on_pool if is_for_pool else _generate_here
    for done, (order, receipt) in enumerate(make(job, wanted), len(found) + 1):
        if order.place is Place.CARD:
            provider, model = split(order.provider)
            record_own_work(
                job.workspace, job.purpose, provider, PurePath(model).name, receipt.seconds
            )
        yield order, True
        for warning in receipt.warnings:
            job.warn(warning)
        job.progress(done, len(orders))


def _generate_here(job: Job, orders: Sequence[Order]) -> Iterator[tuple[Order, Receipt]]:
    def in_one_workshop(batch: Sequence[Order]) -> Iterator[tuple[Order, Receipt]]:
        with Workshop(job.hookup) as workshop:
            for order in batch:
                yield order, workshop.fulfil(order, assets.path(order.kind, order.key))

    assets = job.workspace.assets
    if any(order.place is not Place.EMBEDDED for order in orders):
        yield from in_one_workshop(orders)
        return
    # An embedded provider loads no model and uses one core.
    pool = ThreadPoolExecutor(min(core_count(), _MOST_AT_ONCE))
    try:
        for made in pool.map(lambda order: list(in_one_workshop([order])), orders):
            yield from made
    finally:
        pool.shutdown(cancel_futures=True)
