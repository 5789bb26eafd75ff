"""Checking what an embedder returns, before it can spoil the index or a ranking."""

import math
from collections.abc import Sequence

from inkreel.errors import ProviderError
from inkreel.providers.roles import Embedder, Floats


def checked_vectors(
    embedder: Embedder, texts: Sequence[str], *, as_queries: bool = False
) -> Floats:
    vectors = embedder.embed(texts, as_queries=as_queries)
    lengths = (vectors * vectors).sum(axis=-1)
    has_direction = ((lengths > 0) & (lengths < math.inf)).all()  # or it has no cosine distance
    if vectors.shape != (len(texts), embedder.dimensions) or not has_direction:
        raise ProviderError(
            f"The embedder {embedder.name} did not return {len(texts)} usable vectors of "
            f"{embedder.dimensions} dimensions. Check INKREEL_EMBEDDER."
        )
    return vectors
