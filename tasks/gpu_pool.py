"""An episode's side of a job on the `gpu` pool: start one batch, and collect files as they come."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from prefect import get_client
from prefect.client.schemas.objects import FlowRun
from prefect.deployments import run_deployment
from prefect.runtime import flow_run

from inkreel.assets import AssetKind
from inkreel.errors import ProviderError
from inkreel.providers.gpu.file_exchange import FileExchange
from inkreel.providers.media_requests import MediaRequest, MediaResult
from operations.runs.context import RunContext
from operations.runs.queue import get_run, run_tag

_MAX_JOBS = 3
_POLL_SECONDS = 1


def generate_on_pool(
    ctx: RunContext, orders: Sequence[MediaRequest]
) -> Iterator[tuple[MediaRequest, MediaResult]]:
    """Yield each order once its file is in the workspace's store."""
    exchange = FileExchange(ctx.workspace.settings.store, ctx.workspace.home)
    missing = list(orders)

    def collect() -> Iterator[tuple[MediaRequest, MediaResult]]:
        for order in [order for order in missing if exchange.has(order)]:
            receipt = exchange.get(order, ctx.workspace.assets.path(order.kind, order.key))
            missing.remove(order)
            yield order, receipt

    yield from collect()
    failure = ""
    for _ in range(_MAX_JOBS):
        if not missing:
            break
        attempt = get_run(ctx.workspace, ctx.run.id).gpu_attempt
        child = _start_or_find(ctx, missing, attempt)
        while not (child.state and child.state.is_final()):
            ctx.pause(_POLL_SECONDS)
            yield from collect()
            with get_client(sync_client=True) as client:
                child = client.read_flow_run(child.id)
        yield from collect()
        ctx.update(gpu_attempt=attempt + 1)
        failure = _why_not_all_came(child.state)
        # A crash may pass. A failure has had the provider's own retries.
        if child.state.is_failed() or child.state.is_cancelled():
            break
    for order in orders:
        exchange.remove(order)
    if missing:
        raise ProviderError(failure)


def _start_or_find(ctx: RunContext, orders: Sequence[MediaRequest], attempt: int) -> FlowRun:
    """A replay finds the job that it started before, so nothing is made twice."""
    what = "Pictures" if orders[0].kind is AssetKind.PICTURE else "Music"
    child = run_deployment(
        "generate-media/gpu",
        parameters={"orders": [asdict(order) for order in orders]},
        flow_run_name=f"{what} for {flow_run.name}",
        tags=[run_tag(ctx.run)],
        idempotency_key=f"{run_tag(ctx.run)}-gpu-{attempt}",
        timeout=0,
    )
    assert isinstance(child, FlowRun)
    return child


def _why_not_all_came(state: Any) -> str:
    if state.is_completed():
        return (
            "The GPU worker has finished, but its files are not in the store. "
            "INKREEL_STORE must name the same place on both machines."
        )
    reason = re.sub(r"^Flow run encountered an exception[:.] (\w+: )?", "", state.message or "")
    return f"The GPU job {state.name.lower()}: {reason}"
