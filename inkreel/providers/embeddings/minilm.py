"""The default embedder for English: all-MiniLM-L6-v2, quantised, on ONNX Runtime."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

import numpy as np

from inkreel.machine import core_count
from inkreel.native_libraries import explain_load_failures
from inkreel.providers.embeddings import load_embedding_file
from inkreel.providers.protocols import Floats

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_MAX_TOKENS = 256


class MiniLmEmbedder:
    name = "minilm"
    dimensions = 384

    def embed(self, texts: Sequence[str], *, as_queries: bool = False) -> Floats:
        if not texts:
            return np.empty((0, self.dimensions), np.float32)
        session, encodings = self._session, self._tokenizer.encode_batch(list(texts))

        # One text a call: the quantised model scales by the batch, so other texts would change it.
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

        tokenizer = load_embedding_file(_REPOSITORY, "tokenizer.json", Tokenizer.from_file)
        tokenizer.enable_truncation(_MAX_TOKENS)
        tokenizer.no_padding()
        return tokenizer

    @cached_property
    def _session(self) -> Any:
        with explain_load_failures():
            import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return load_embedding_file(
            _REPOSITORY,
            "onnx/model_quantized.onnx",
            lambda path: onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"]),
        )
