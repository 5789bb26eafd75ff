"""From a book's locked chapters to one M4B."""

from contextlib import suppress

from flows.context import recorded_flow
from models.tables import RunKind
from operations.editions.audiobook_steps import take_stock
from operations.runs.context import InputsChanged
from tasks import audiobook as steps
from tasks.context import current_run


@recorded_flow(RunKind.AUDIOBOOK, "make-audiobook", "{book}, audiobook")
def make_audiobook(book: str, run_id: int | None = None) -> None:
    """Narrate what is missing of the locked chapters, and bind them. Leave `run_id` empty."""
    ctx = current_run()
    with ctx.holding(f"audiobook-{ctx.book_id}"):
        audiobook = take_stock(ctx)
        while True:
            with suppress(InputsChanged):
                steps.narrate(ctx, audiobook)
                steps.proof_listen(ctx, audiobook)
                steps.bind(ctx, audiobook)
            # Retakes may have changed it meanwhile, or the author.
            if (audiobook := take_stock(ctx)).is_bound:
                break
