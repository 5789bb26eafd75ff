"""Embedders that run on a service: Gemini, or a server that is compatible with OpenAI's API."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from inkreel.errors import ProviderError
from inkreel.providers.clients.compatible import CompatibleClient
from inkreel.providers.clients.gemini import GeminiClient
from inkreel.providers.clients.retries import with_retries
from inkreel.providers.context import ProviderContext
from inkreel.providers.protocols import Floats, Usage
from inkreel.text.tokens import estimate_tokens, max_tokens

_MAX_BATCH_TEXTS = 100
_MAX_TEXT_CHARACTERS = 5000  # which keeps even Czech within 2,048 tokens


class GeminiEmbedder(GeminiClient):
    dimensions = 3072

    def embed(self, texts: Sequence[str], *, as_queries: bool = False) -> Floats:
        request = partial(self._request, as_queries=as_queries)
        batches = _batches(texts, max_characters=_MAX_BATCH_TEXTS * _MAX_TEXT_CHARACTERS)
        return _embed_batches(request, batches, self._context, self.dimensions)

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
            call.usage = Usage(sum(map(estimate_tokens, texts)))  # the reply does not count them
        return _unit_vectors([e.values for e in reply.embeddings or []], len(texts), self.name)


class CompatibleEmbedder(CompatibleClient):
    dimensions = None

    def __init__(self, model: str, *, context: ProviderContext) -> None:
        super().__init__(model, context=context, address=context.settings.embedder_url)

    def embed(self, texts: Sequence[str], *, as_queries: bool = False) -> Floats:
        return _embed_batches(self._request, _batches(texts, max_characters=400_000), self._context)

    def _request(self, texts: list[str]) -> Floats:
        with self._call(Usage(sum(map(max_tokens, texts)))) as call:
            # The SDK would ask for base64, which not every server knows.
            reply = self._client.embeddings.create(
                model=self._model, input=texts, encoding_format="float"
            )
            tokens = reply.usage.prompt_tokens if reply.usage else 0
            call.usage = Usage(tokens or sum(map(estimate_tokens, texts)))
            rows = [row.embedding for row in sorted(reply.data, key=lambda row: row.index or 0)]
        return _unit_vectors(rows, len(texts), self.name)


def _batches(texts: Sequence[str], max_characters: int) -> Iterator[list[str]]:
    """Yield the texts, each clipped to the length that a model takes, a request at a time."""
    batch: list[str] = []
    for text in (text[:_MAX_TEXT_CHARACTERS] for text in texts):
        if len(batch) == _MAX_BATCH_TEXTS or sum(map(len, batch)) + len(text) > max_characters:
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch


def _embed_batches(
    request: Callable[[list[str]], Floats],
    batches: Iterator[list[str]],
    context: ProviderContext,
    dimensions: int = 0,
) -> Floats:
    import numpy as np

    vectors = [with_retries(partial(request, batch), context) for batch in batches]
    return np.concatenate(vectors) if vectors else np.empty((0, dimensions), np.float32)


def _unit_vectors(rows: Sequence[Sequence[float] | None], count: int, embedder: str) -> Floats:
    """Scale each row to unit length, and raise unless there is one for each of `count` texts.

    No SDK checks that, and a gap would shift all the later vectors.
    """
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
