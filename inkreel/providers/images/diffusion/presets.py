"""The models that Inkreel knows, and what it can tell about any other from its name."""

import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath


@dataclass(frozen=True)
class Sampling:
    """None leaves the pipeline's own default."""

    steps: int | None = None
    guidance: float | None = None
    prompt_tokens: int | None = None


@dataclass(frozen=True)
class ModelPreset:
    source: str
    """A hub id or a folder."""
    title: str
    restriction: str = ""
    sampling: Sampling | None = None
    is_gated: bool = False
    is_fp8: bool = False
    """Its transformer's weights are kept in eight bits, and widened a layer at a time."""
    is_large: bool = False
    """Its transformer does not fit a 12 GB card in one piece."""

    @property
    def folder(self) -> Path | None:
        """None for a model on the hub."""
        return _folder_of(self.source)


KLEIN = Sampling(4, 1.0)
SCHNELL = Sampling(4, 0.0, prompt_tokens=256)
Z_TURBO = Sampling(8, 0.0)

PRESETS = {
    "flux2-klein": ModelPreset(
        "black-forest-labs/FLUX.2-klein-4B", "FLUX.2 klein 4B", sampling=KLEIN
    ),
    "flux1-dev": ModelPreset(
        "black-forest-labs/FLUX.1-dev",
        "FLUX.1-dev",
        restriction="FLUX.1-dev has a non-commercial licence, which does not cover running it to "
        "earn money, as for a monetised channel.",
        sampling=Sampling(28, 3.5),
        is_gated=True,
        is_fp8=True,
        is_large=True,
    ),
    "flux1-schnell": ModelPreset(
        "black-forest-labs/FLUX.1-schnell",
        "FLUX.1-schnell",
        sampling=SCHNELL,
        is_gated=True,
        is_fp8=True,
        is_large=True,
    ),
    "z-image-turbo": ModelPreset(
        "Tongyi-MAI/Z-Image-Turbo", "Z-Image-Turbo", sampling=Z_TURBO, is_large=True
    ),
}
_NON_COMMERCIAL = re.compile(r"klein.*9b|flux\W?[12].*\bdev\b", re.IGNORECASE)


def preset_for(name: str) -> ModelPreset:
    for short_name, preset in PRESETS.items():
        if name.lower() in (short_name, preset.source.lower()):
            return preset
    # A Windows path splits at either slash. Credits are public, so they never hold the rest of it.
    title = PureWindowsPath(name).name if _folder_of(name) else name
    if _NON_COMMERCIAL.search(title):
        restriction = f"{title} has a non-commercial licence, unsuited to a monetised channel."
    else:
        restriction = f"The licence of {title} is unknown. Read it before you monetise a video."
    return ModelPreset(name, title, restriction)


def _folder_of(source: str) -> Path | None:
    is_hub_id = re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", source, re.ASCII)
    return None if is_hub_id and not Path(source).is_dir() else Path(source).expanduser()
