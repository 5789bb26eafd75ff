"""What the two MusicGen composers share, one of which runs transformers and one audiocraft."""

import re
from pathlib import Path

from inkreel.errors import NotFound, ProviderError
from inkreel.providers.context import ProviderContext
from inkreel.providers.protocols import Audio, Floats, MusicBrief

_META_SHORT_NAME = re.compile(r"(stereo-)?(small|medium|large)")


class MusicGenBase:
    provider: str

    def __init__(self, model: str, *, context: ProviderContext) -> None:
        self.name = f"{self.provider}:{model}"
        self._choice, self._context = model, context

    def credit(self) -> str:
        """Name the model. A folder gives only its last name, since credits are published."""
        name = re.split(r"[\\/]", self._choice.rstrip("\\/"))[-1].removeprefix("musicgen-")
        is_original = _META_SHORT_NAME.fullmatch(name)
        return f"MusicGen {name} (Meta)" if is_original else f"MusicGen ({name})"

    def restriction(self) -> str:
        return (
            "MusicGen's weights, and models tuned from them, are licensed CC-BY-NC 4.0, which "
            "rules out commercial use such as a monetised channel."
        )


def checkpoint_of(model: str) -> str:
    """Return a hub id or a folder."""
    if _META_SHORT_NAME.fullmatch(model):
        return f"facebook/musicgen-{model}"
    if (folder := Path(model).expanduser()).is_dir():
        return str(folder.absolute())
    if re.fullmatch(r"\w[\w.-]*/[\w.-]+", model):
        return model
    raise NotFound(
        f"There is no MusicGen model or folder called {model}. "
        "Choose small, medium or large, or give a hub id or a folder's full path."
    )


def description_of(brief: MusicBrief) -> str:
    """Return the model's prompt. MusicGen takes tempo and key only as words."""
    return f"{brief.prompt.rstrip('.')}, {brief.bpm} bpm, in {brief.key}"


def to_stereo(channels: Floats, rate: int, seconds: int) -> Audio:
    """Make stereo of that length, within full scale, from a model's one or two rows."""
    import numpy as np

    samples = channels.T[: seconds * rate]
    if not np.isfinite(samples).all():
        raise ProviderError(
            "MusicGen's numbers overflowed, leaving no sound. Ask for another take; if it recurs, "
            "choose another model."
        )
    stereo = np.broadcast_to(samples, (len(samples), 2))
    return Audio(np.ascontiguousarray(stereo / np.abs(samples).max(initial=1), np.float32), rate)
