"""The fsspec store through which a GPU worker hands its files to the workspace."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from inkreel.errors import InkreelError, InvalidInput
from inkreel.files import replacing
from inkreel.providers.media_requests import MediaRequest, MediaResult


class FileExchange:
    def __init__(self, address: str | None, home: Path) -> None:
        """With no address, the store is a folder in the workspace at `home`."""
        import fsspec

        try:
            self._files, self._root = fsspec.url_to_fs(address or str(home / "exchange"))
        except (ValueError, ImportError) as error:
            raise InvalidInput(f"INKREEL_STORE cannot be used: {error}") from error

    def has(self, order: MediaRequest) -> bool:
        with self._explained():
            self._files.invalidate_cache()
            return self._files.exists(self._name(order))

    def put(self, order: MediaRequest, path: Path, receipt: MediaResult) -> None:
        draft = f"{self._root}/.{order.key}.{uuid.uuid4().hex}.part"
        with self._explained():
            self._files.makedirs(self._root, exist_ok=True)
            self._files.pipe_file(f"{self._name(order)}.json", json.dumps(asdict(receipt)).encode())
            self._files.put_file(str(path), draft)
            self._files.mv(draft, self._name(order))

    def get(self, order: MediaRequest, path: Path) -> MediaResult:
        with self._explained(), replacing(path) as draft:
            self._files.get_file(self._name(order), str(draft))
            return MediaResult(**json.loads(self._files.cat_file(f"{self._name(order)}.json")))

    def remove(self, order: MediaRequest) -> None:
        if self.has(order):
            with self._explained():
                self._files.rm([self._name(order), f"{self._name(order)}.json"])
                for draft in self._files.glob(f"{self._root}/.{order.key}.*.part"):
                    self._files.rm(draft)  # from a worker that was killed

    def _name(self, order: MediaRequest) -> str:
        return f"{self._root}/{order.key}{order.kind.value[1]}"

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InkreelError(
                f"The store for GPU files, {self._root}, cannot be used: {error}. "
                "Check INKREEL_STORE on this machine."
            ) from error
