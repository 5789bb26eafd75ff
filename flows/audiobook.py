"""From a book's locked chapters to one M4B."""

from contextlib import suppress

from prefect import flow
from prefect.states import State

from flows.context import ended_by, run_context
from models.tables import RunKind, RunState
from operations.editions.audiobook_steps import take_stock
from operations.runs.context import Cancelled, InputsChanged, Parked
from tasks import audiobook as steps


@flow(name="make-audiobook", flow_run_name="{book}, audiobook", persist_result=False)
def make_audiobook(book: str, run_id: int | None = None) -> State | None:
    """Narrate what is missing of the locked chapters, and bind them. Leave `run_id` empty."""
    try:
        with (
            run_context(RunKind.AUDIOBOOK, run_id, book) as ctx,
            ctx.holding(f"audiobook-{ctx.book_id}"),
        ):
            audiobook = take_stock(ctx)
            while True:
                with suppress(InputsChanged):
                    steps.narrate(ctx, audiobook)
                    steps.proof_listen(ctx, audiobook)
                    steps.bind(ctx, audiobook)
                # Retakes may have changed it meanwhile, or the author.
                if (audiobook := take_stock(ctx)).is_bound:
                    break
            ctx.update(state=RunState.FINISHED)
    except (Cancelled, Parked) as stop:
        return ended_by(stop)
    return None
