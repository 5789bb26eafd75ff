"""From a service's lists of numbers to vectors of unit length."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from inkreel.errors import ProviderError

if TYPE_CHECKING:
    from inkreel.providers.protocols import Floats


def unit_vectors(rows: Sequence[Sequence[float] | None], count: int, embedder: str) -> Floats:
    """No SDK checks that there is a vector for each text, and a gap would shift all the rest."""
    import numpy as np

    if len(rows) != count or len({len(row or ()) for row in rows}) != 1:
        raise ProviderError(
            f"{embedder} returned {len(rows)} vectors for {count} texts, or of unequal lengths."
        )
    vectors = np.array([row or () for row in rows], np.float32)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if not (np.isfinite(lengths) & (lengths > 0)).all():
        raise ProviderError(f"{embedder} returned an empty vector.")
    return vectors / lengths
