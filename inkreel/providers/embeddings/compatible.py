"""Embedders behind a compatible server."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from inkreel.providers.clients.compatible import CompatibleClient
from inkreel.providers.clients.network import batches
from inkreel.providers.clients.retries import with_retries
from inkreel.providers.context import ProviderContext
from inkreel.providers.embeddings.vectors import unit_vectors
from inkreel.providers.protocols import Usage
from inkreel.text.tokens import estimate_tokens, max_tokens

if TYPE_CHECKING:
    from inkreel.providers.protocols import Floats

_MAX_TEXTS, _MOST_CHARACTERS = 100, 400_000
_LONGEST_TEXT = 5000


class CompatibleEmbedder(CompatibleClient):
    dimensions = None

    def __init__(self, model: str, *, context: ProviderContext) -> None:
        super().__init__(model, context=context, address=context.settings.embedder_url)

    def embed(self, texts: Sequence[str], *, as_queries: bool = False) -> Floats:
        import numpy as np

        clipped = [text[:_LONGEST_TEXT] for text in texts]
        found = [
            with_retries(partial(self._request, batch), self._context)
            for batch in batches(clipped, _MAX_TEXTS, _MOST_CHARACTERS)
        ]
        return np.concatenate(found) if found else np.empty((0, 0), np.float32)

    def _request(self, texts: list[str]) -> Floats:
        with self._call(Usage(sum(map(max_tokens, texts)))) as call:
            # The SDK would ask for base64, which not every server knows.
            reply = self._client.embeddings.create(
                model=self._model, input=texts, encoding_format="float"
            )
            counted = reply.usage.prompt_tokens if reply.usage else 0
            call.used = Usage(counted or sum(map(estimate_tokens, texts)))
            rows = [row.embedding for row in sorted(reply.data, key=lambda row: row.index or 0)]
        return unit_vectors(rows, len(texts), self.name)
