"""A BERT encoder in NumPy, which runs the multilingual embedder's safetensors without torch."""

from collections.abc import Sequence

import numpy as np

from inkreel.providers.protocols import Floats

_VOCABULARY = "embeddings.word_embeddings.weight"
_NORM_EPSILON = 1e-12


class Bert:
    def __init__(self, path: str, *, layers: int, heads: int) -> None:
        from safetensors import safe_open

        self._layers, self._heads = layers, heads
        self._file = safe_open(path, framework="numpy")
        # The vocabulary is most of the file. It stays on disk, and is read a row at a time.
        names = set(self._file.keys()) - {_VOCABULARY}
        self._weights = {name: self._file.get_tensor(name) for name in names}

    def encode(self, ids: Sequence[int]) -> Floats:
        """Return the last layer's state for each token of one text."""
        vocabulary = self._file.get_slice(_VOCABULARY)
        states = np.concatenate([vocabulary[token : token + 1] for token in ids])
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states += self._weights["embeddings.position_embeddings.weight"][: len(ids)]
        states = self._norm("embeddings", states)
        for layer in (f"encoder.layer.{n}" for n in range(self._layers)):
            attended = self._attend(f"{layer}.attention.self", states)
            states += self._dense(f"{layer}.attention.output.dense", attended)
            states = self._norm(f"{layer}.attention.output", states)
            widened = _gelu(self._dense(f"{layer}.intermediate.dense", states))
            states += self._dense(f"{layer}.output.dense", widened)
            states = self._norm(f"{layer}.output", states)
        return states

    def _attend(self, name: str, states: Floats) -> Floats:
        by_head = len(states), self._heads, -1
        query, key, value = (
            self._dense(f"{name}.{part}", states).reshape(by_head).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = (query * query.shape[-1] ** -0.5) @ key.swapaxes(1, 2)
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed = shares @ value / shares.sum(axis=-1, keepdims=True)
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _dense(self, name: str, states: Floats) -> Floats:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, states: Floats) -> Floats:
        gain, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        spread = np.sqrt(states.var(axis=-1, keepdims=True) + _NORM_EPSILON)
        return (states - states.mean(axis=-1, keepdims=True)) / spread * gain + bias


def _gelu(values: Floats) -> Floats:
    from scipy.special import ndtr

    return values * ndtr(values)
