"""Checking what an embedder returns, before it can spoil the index or a ranking."""

import math
from collections.abc import Sequence

from inkreel.assets import AssetKind, AssetStore, key_of
from inkreel.errors import ProviderError
from inkreel.files import replacing
from inkreel.integrity import is_whole
from inkreel.providers.protocols import Embedder, Floats


def checked_vectors(
    embedder: Embedder, texts: Sequence[str], *, as_queries: bool = False
) -> Floats:
    vectors = embedder.embed(texts, as_queries=as_queries)
    lengths = (vectors * vectors).sum(axis=-1)
    has_direction = ((lengths > 0) & (lengths < math.inf)).all()  # or it has no cosine distance
    if vectors.shape != (len(texts), embedder.dimensions or vectors.shape[-1]) or not has_direction:
        raise ProviderError(
            f"The embedder {embedder.name} did not return {len(texts)} usable vectors. "
            "Check INKREEL_EMBEDDER."
        )
    return vectors


def cached_vectors(
    embedder: Embedder, texts: Sequence[str], store: AssetStore, *, as_queries: bool = False
) -> list[Floats]:
    """Embed texts that have no row yet to hold their vectors, paying for each only once."""
    import numpy as np

    paths = {t: store.path(AssetKind.VECTOR, key_of(embedder.name, t, as_queries)) for t in texts}
    if missing := [text for text, path in paths.items() if not is_whole(path)]:
        vectors = checked_vectors(embedder, missing, as_queries=as_queries)
        for text, vector in zip(missing, vectors, strict=True):
            with replacing(paths[text]) as draft:
                np.save(draft, vector)
    return [np.load(paths[text]) for text in texts]
