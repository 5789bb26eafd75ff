"""Reading on past a chapter that a model will not read, as its filters may not."""

from collections.abc import Iterator
from contextlib import contextmanager

from inkreel.errors import CapReached, ProviderError, QuotaSpent

_MAX_IN_A_ROW = 3


class ChapterErrors:
    """Raises at its end for the chapters that failed, and at once if the model seems to be down."""

    def __init__(self) -> None:
        self._faults: dict[str, ProviderError] = {}
        self._in_a_row = 0

    def __enter__(self) -> "ChapterErrors":
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if self._faults and kind is None:
            raise self._error()

    @contextmanager
    def reading(self, chapter: str) -> Iterator[None]:
        try:
            yield
        except (QuotaSpent, CapReached):
            raise
        except ProviderError as error:
            self._faults[chapter], self._in_a_row = error, self._in_a_row + 1
            if self._in_a_row == _MAX_IN_A_ROW:
                raise self._error() from None
        else:
            self._in_a_row = 0

    def _error(self) -> ProviderError:
        return ProviderError(f"In {'; '.join(self._faults)}: {[*self._faults.values()][-1]}")
