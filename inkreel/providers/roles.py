"""What a provider of each role does. Vendor types stay behind these interfaces."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL.Image import Image

Floats: TypeAlias = "NDArray[np.float32]"


@dataclass(frozen=True)
class Audio:
    samples: Floats
    """Between -1 and 1; shaped (n,) for speech and (n, 2) for music."""
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


@dataclass(frozen=True)
class Utterance:
    """One request to a narrator, holding all that shapes the sound and nothing else."""

    text: str
    voice: str
    direction: str = ""


@dataclass(frozen=True)
class PictureBrief:
    description: str
    mood: str
    style: str
    width: int
    height: int
    seed: int


@dataclass(frozen=True)
class MusicBrief:
    prompt: str
    bpm: int
    key: str
    """Such as `D minor` or `Eb major`."""
    seconds: int
    """The length of the loop."""
    temperature: float
    seed: int = 0


class Provider(Protocol):
    @property
    def name(self) -> str:
        """`provider` or `provider:model`, as in the settings. It goes into every asset's key."""


class Narrator(Provider, Protocol):
    @property
    def request_characters(self) -> int:
        """How much text to send at once, in whole sentences; 0 sends each sentence alone."""

    def default_voice(self, language: str) -> str: ...

    def voices(self, language: str) -> list[str]: ...

    def prepare(self, text: str, *, voice: str, language: str, brief: str) -> Utterance:
        """Turn plain text into a request, at no cost."""

    def speak(self, utterance: Utterance) -> Audio: ...

    def credit(self, voice: str) -> str:
        """Names only, as for every role: the words around them are in the book's language."""


class Painter(Provider, Protocol):
    def paint(self, brief: PictureBrief) -> Image: ...

    def credit(self) -> str: ...


class Composer(Provider, Protocol):
    def compose(self, brief: MusicBrief) -> Audio: ...

    def credit(self) -> str: ...


class Embedder(Provider, Protocol):
    @property
    def dimensions(self) -> int: ...

    @property
    def reuse_distance(self) -> float:
        """The cosine distance under which two descriptions are of the same picture."""

    def embed(self, texts: Sequence[str], *, as_queries: bool = False) -> Floats:
        """Return one row of unit length for each text."""
