"""Gemini as embedder."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from inkreel.providers.clients.gemini import GeminiClient
from inkreel.providers.clients.network import batches
from inkreel.providers.clients.retries import with_retries
from inkreel.providers.embeddings.vectors import unit_vectors
from inkreel.providers.protocols import Usage
from inkreel.text.tokens import estimate_tokens, max_tokens

if TYPE_CHECKING:
    from inkreel.providers.protocols import Floats

_MAX_TEXTS = 100
_LONGEST_TEXT = 5000  # characters, which keeps even Czech within 2,048 tokens


class GeminiEmbedder(GeminiClient):
    dimensions = 3072

    def embed(self, texts: Sequence[str], *, as_queries: bool = False) -> Floats:
        import numpy as np

        clipped = [text[:_LONGEST_TEXT] for text in texts]
        found = [
            with_retries(partial(self._request, batch, as_queries), self._context)
            for batch in batches(clipped, _MAX_TEXTS, _MAX_TEXTS * _LONGEST_TEXT)
        ]
        return np.concatenate(found) if found else np.empty((0, self.dimensions), np.float32)

    def _request(self, texts: list[str], as_queries: bool) -> Floats:
        config: Any = {"output_dimensionality": self.dimensions}
        if self._model.endswith("-001"):
            config["task_type"] = "RETRIEVAL_QUERY" if as_queries else "RETRIEVAL_DOCUMENT"
        else:  # later models ignore the task type, and read it from the text
            task = "task: search result | query: " if as_queries else "title: none | text: "
            texts = [task + text for text in texts]
        # Given bare strings, the SDK makes one vector of them all for the later models.
        contents: Any = [{"role": "user", "parts": [{"text": text}]} for text in texts]
        with self._call(Usage(sum(map(max_tokens, texts)))) as call:
            reply = self._client.models.embed_content(
                model=self._model, contents=contents, config=config
            )
            call.used = Usage(sum(map(estimate_tokens, texts)))  # the reply does not count them
        return unit_vectors([e.values for e in reply.embeddings or []], len(texts), self.name)
