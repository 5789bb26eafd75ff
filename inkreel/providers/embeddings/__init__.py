"""Embedders, which make vectors for search, and the loading of the local ones' files."""

from collections.abc import Callable
from typing import TypeVar

from inkreel.errors import NotFound, ProviderError
from inkreel.providers.downloads import model_file

_Loaded = TypeVar("_Loaded")


def load_embedding_file(repository: str, name: str, read: Callable[[str], _Loaded]) -> _Loaded:
    """Return `read` of a model's file. A missing or damaged file raises `ProviderError`."""
    try:
        path = model_file(repository, name)
    except NotFound as error:
        raise ProviderError(str(error)) from error
    try:
        return read(str(path))
    except Exception as error:  # the libraries share no class for a damaged file
        raise ProviderError(
            f"The embedding model's file {path.resolve()} cannot be read. "
            "Delete it, and it will be downloaded again."
        ) from error
