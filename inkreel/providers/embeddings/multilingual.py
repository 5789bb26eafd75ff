"""A local embedder for some fifty languages: paraphrase-multilingual-MiniLM-L12-v2, in NumPy."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from inkreel.providers.embeddings import load_embedding_file
from inkreel.providers.embeddings.bert import Bert
from inkreel.providers.protocols import Floats

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The model learnt from 128 tokens at a time, two of which mark the ends.
_WINDOW_TOKENS = 126
_WORD_START = "▁"
_SPLIT_PENALTY = 30  # in tokens, for ending inside a word, and again for ending inside a sentence


class MultilingualEmbedder:
    name = "multilingual"
    dimensions = 384

    def embed(self, texts: Sequence[str], *, as_queries: bool = False) -> Floats:
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        for row, text in enumerate(texts):
            # Every token has one vote, so the end of a long text counts as much as its start.
            total = np.sum([self._model.encode(ids).sum(axis=0) for ids in self._windows(text)], 0)
            vectors[row] = total / np.linalg.norm(total)
        return vectors

    def _windows(self, text: str) -> Iterator[list[int]]:
        encoding = self._tokenizer.encode(text)
        opening, *ids, closing = encoding.ids
        tokens, start = encoding.tokens[1:-1], 0
        while len(ids) - start > _WINDOW_TOKENS:
            end = _end_of_window(tokens, start)
            yield [opening, *ids[start:end], closing]
            start = end
        yield [opening, *ids[start:], closing]

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        tokenizer = load_embedding_file(REPOSITORY, "tokenizer.json", Tokenizer.from_file)
        tokenizer.no_truncation()
        tokenizer.no_padding()
        return tokenizer

    @cached_property
    def _model(self) -> Bert:
        read = partial(Bert, layers=12, heads=12)
        return load_embedding_file(REPOSITORY, "model.safetensors", read)


def _end_of_window(tokens: Sequence[str], start: int) -> int:
    """Return the end of an even share of the tokens, moved to a nearby sentence or word end."""
    remaining = len(tokens) - start
    even_end = start + remaining / math.ceil(remaining / _WINDOW_TOKENS)

    def cost(end: int) -> float:
        distance = abs(end - even_end)
        if not tokens[end].startswith(_WORD_START):
            distance += _SPLIT_PENALTY
        if not tokens[end - 1].rstrip("\"'”“’»«").endswith(tuple(".!?。")):
            distance += _SPLIT_PENALTY
        return distance

    return min(range(start + 1, start + _WINDOW_TOKENS + 1), key=cost)
