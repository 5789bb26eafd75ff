"""The embedded embedder: all-MiniLM-L6-v2, quantised, on ONNX Runtime."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from inkreel.errors import NotFound, ProviderError
from inkreel.machine import core_count
from inkreel.providers.downloads import model_file

if TYPE_CHECKING:
    from inkreel.providers.roles import Floats

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_MOST_TOKENS = 256


class MiniLmEmbedder:
    name = "minilm"
    dimensions = 384

    def embed(self, texts: Sequence[str], *, as_queries: bool = False) -> Floats:
        if not texts:
            return np.empty((0, self.dimensions), np.float32)
        session, encodings = self._session, self._tokenizer.encode_batch(list(texts))

        # One text a call: the quantised model scales by the batch, so company changes a vector.
        def vector(encoding: Any) -> Floats:
            ids = np.array([encoding.ids], np.int64)
            inputs = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            mean = session.run(None, {"input_ids": ids, **inputs})[0][0].mean(axis=0)
            return mean / np.linalg.norm(mean)

        with ThreadPoolExecutor(core_count()) as pool:
            return np.stack(list(pool.map(vector, encodings)))

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        tokenizer = _load("tokenizer.json", Tokenizer.from_file)
        tokenizer.enable_truncation(_MOST_TOKENS)
        tokenizer.no_padding()
        return tokenizer

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return _load(
            "onnx/model_quantized.onnx",
            lambda path: onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"]),
        )


def _load(name: str, read: Callable[[str], Any]) -> Any:
    try:
        path = model_file(_REPOSITORY, name)
    except NotFound as error:
        raise ProviderError(str(error)) from error
    try:
        return read(str(path))
    except Exception as error:  # neither library has a class for a damaged file
        raise ProviderError(
            f"The embedding model's file {path.resolve()} cannot be read. "
            "Delete it, and it will be downloaded again."
        ) from error
