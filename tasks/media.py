"""Having pictures and music made."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePath

from inkreel.machine import core_count
from inkreel.providers.media_requests import MediaGenerator, MediaRequest, MediaResult
from inkreel.providers.registry import RunsOn, split
from operations.providers.metering import record_own_work
from operations.runs.context import RunContext
from tasks.gpu_pool import generate_on_pool

_MAX_AT_ONCE = 4


def generate(
    ctx: RunContext, orders: Sequence[MediaRequest]
) -> Iterator[tuple[MediaRequest, bool]]:
    """Yield each order once its file is in the store, and whether it was made just now."""
    found = [order for order in orders if ctx.workspace.assets.has(order.kind, order.key)]
    yield from ((order, False) for order in found)
    wanted = [order for order in orders if order not in found]
    for order in wanted:
        if order.place is RunsOn.SERVICE:
            ctx.workspace.assets.refuse_to_pay_again(order.kind, order.key, "An earlier picture")
    ctx.progress(len(found), len(orders))
    # A service needs no GPU, and its calls must pass the workspace's spending caps.
    is_for_pool = ctx.run.on_stack and all(order.place is not RunsOn.SERVICE for order in wanted)
    make = generate_on_pool if is_for_pool else _generate_here
    for done, (order, receipt) in enumerate(make(ctx, wanted), len(found) + 1):
        if order.place is RunsOn.CARD:
            provider, model = split(order.provider)
            record_own_work(
                ctx.workspace, ctx.purpose, provider, PurePath(model).name, receipt.seconds
            )
        yield order, True
        for warning in receipt.warnings:
            ctx.warn(warning)
        ctx.progress(done, len(orders))


def _generate_here(
    ctx: RunContext, orders: Sequence[MediaRequest]
) -> Iterator[tuple[MediaRequest, MediaResult]]:
    def in_one_workshop(
        batch: Sequence[MediaRequest],
    ) -> Iterator[tuple[MediaRequest, MediaResult]]:
        with MediaGenerator(ctx.provider_context) as workshop:
            for order in batch:
                yield order, workshop.fulfil(order, assets.path(order.kind, order.key))

    assets = ctx.workspace.assets
    if any(order.place is not RunsOn.EMBEDDED for order in orders):
        yield from in_one_workshop(orders)
        return
    # An embedded provider loads no model and uses one core.
    pool = ThreadPoolExecutor(min(core_count(), _MAX_AT_ONCE))
    try:
        for made in pool.map(lambda order: list(in_one_workshop([order])), orders):
            yield from made
    finally:
        pool.shutdown(cancel_futures=True)
