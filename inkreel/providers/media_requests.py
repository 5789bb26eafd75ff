"""Orders for pictures and music: prompts in, files out, and no database, so any machine will do."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

from inkreel.assets import Kind, key_of
from inkreel.providers.clients.compatible import unload_local_models
from inkreel.providers.context import Hookup
from inkreel.providers.protocols import Holding, MusicBrief, PictureBrief
from inkreel.providers.registry import Place, place_of, provider_for


@dataclass(frozen=True)
class Order:
    provider: str
    brief: PictureBrief | MusicBrief

    @property
    def kind(self) -> Kind:
        return Kind.PICTURE if isinstance(self.brief, PictureBrief) else Kind.MUSIC

    @property
    def role(self) -> str:
        return "painter" if self.kind is Kind.PICTURE else "composer"

    @property
    def place(self) -> Place:
        return place_of(self.role, self.provider)

    @property
    def key(self) -> str:
        return key_of(self.provider, astuple(self.brief))


@dataclass(frozen=True)
class Receipt:
    """What goes back to the workspace with an order's file."""

    seconds: float
    warnings: list[str]


class Workshop(ExitStack):
    """Fulfils a batch of orders. A model loads once, and gives the GPU back when the batch ends."""

    def __init__(self, hookup: Hookup) -> None:
        super().__init__()
        self._warnings: list[str] = []
        self._hookup = replace(hookup, warn=self._warnings.append)
        self._providers: dict[tuple[str, str], Any] = {}
        self._has_card = False

    def fulfil(self, order: Order, path: Path) -> Receipt:
        provider, started = self._provider(order), time.monotonic()
        if isinstance(brief := order.brief, PictureBrief):
            from inkreel.video.pictures import write_picture

            write_picture(provider.paint(brief), (brief.width, brief.height), path)
        else:
            from inkreel.audio.takes import write_generated_take

            write_generated_take(provider.compose(brief), path)
        receipt = Receipt(time.monotonic() - started, list(self._warnings))
        self._warnings.clear()
        return receipt

    def _provider(self, order: Order) -> Any:
        if (name := (order.role, order.provider)) not in self._providers:
            if order.place is Place.CARD and not self._has_card:
                self.enter_context(holding_card(self._hookup))
                self._has_card = True
            self._providers[name] = provider = provider_for(*name, self._hookup)
            if isinstance(provider, Holding):
                self.callback(provider.release)
        return self._providers[name]


@contextmanager
def holding_card(hookup: Hookup) -> Iterator[None]:
    """Wait for the GPU, and clear it of local language models.

    Prefect can give up on a frozen job that still holds the card; a file lock cannot.
    """
    from filelock import FileLock, Timeout
    from platformdirs import user_cache_path

    lock = FileLock(user_cache_path("inkreel", appauthor=False, ensure_exists=True) / "gpu.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            hookup.pause(0)
    try:
        unload_local_models(hookup)
        yield
    finally:
        lock.release()
