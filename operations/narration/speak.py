"""Having lines spoken, as many at once as the narrator takes."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from inkreel.narration.synthesis import SpeechLine, speak_line
from inkreel.providers.protocols import Narrator
from operations.runs.context import RunContext


@contextmanager
def speaking(
    ctx: RunContext, narrator: Narrator, lines: Iterable[SpeechLine]
) -> Iterator[Callable[[SpeechLine], None]]:
    """Begin on the lines that the store lacks, and yield a function that waits for one."""
    pool = ThreadPoolExecutor(narrator.requests_at_once)
    faults: list[Exception] = []

    def speak(line: SpeechLine) -> None:
        try:
            if faults:  # what stopped one request would stop the rest, or be paid for again
                raise faults[0]
            speak_line(line, narrator, ctx.workspace.assets)
        except Exception as error:
            faults.append(error)
            raise

    try:
        distinct = {line.key: line for line in lines}
        spoken = {key: pool.submit(speak, line) for key, line in distinct.items()}
        yield lambda line: spoken[line.key].result()
    finally:
        pool.shutdown(cancel_futures=True)
