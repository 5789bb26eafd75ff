"""Stands in for audiocraft, and like it cannot be imported without these two."""

from torchaudio.transforms import MelSpectrogram  # noqa: F401
from xformers import ops  # noqa: F401

__version__ = "1.3.0"
