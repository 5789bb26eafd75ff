"""What MusicGen's checkpoints have in common, whether transformers or audiocraft runs them."""

import re
from pathlib import Path

from inkreel.errors import NotFound, ProviderError
from inkreel.providers.protocols import Audio, Floats, MusicBrief

_META_SHORT_NAME = re.compile(r"(stereo-)?(small|medium|large)")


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


def credit_for(model: str) -> str:
    """A folder gives only its last name, since credits are published."""
    name = re.split(r"[\\/]", model.rstrip("\\/"))[-1].removeprefix("musicgen-")
    return f"MusicGen {name} (Meta)" if _META_SHORT_NAME.fullmatch(name) else f"MusicGen ({name})"


RESTRICTION = (
    "MusicGen's weights, and models tuned from them, are licensed CC-BY-NC 4.0, which rules out "
    "commercial use such as a monetised channel."
)


def description_of(brief: MusicBrief) -> str:
    """It takes tempo and key only as words."""
    return f"{brief.prompt.rstrip('.')}, {brief.bpm} bpm, in {brief.key}"


def finished(channels: Floats, rate: int, seconds: int) -> Audio:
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
