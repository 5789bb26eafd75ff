"""Sound as Whisper takes it: thirty seconds of levels in bands of the mel scale."""

from functools import cache

import numpy as np
import soxr

from inkreel.providers.protocols import Audio, Floats

_RATE, _WINDOW, _HOP, _FRAMES = 16_000, 400, 160, 3000
# The scale is linear up to a knee at 1 kHz, and logarithmic above it.
_KNEE_MEL, _KNEE_HERTZ, _LOG_STEP = 15, 1000, np.log(6.4) / 27


def log_mel(audio: Audio, bands: int) -> Floats:
    samples = soxr.resample(audio.samples, audio.rate, _RATE)[: (_FRAMES - 2) * _HOP]
    padded = np.pad(samples, (_WINDOW // 2, _WINDOW))
    frames = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[::_HOP]
    power = np.abs(np.fft.rfft(frames * np.hanning(_WINDOW + 1)[:-1])) ** 2
    levels = np.full((bands, _FRAMES), -10, np.float32)
    # Unlike `@`, einsum starts no threads to compete with the model's.
    in_bands = np.einsum("bf,tf->bt", _filters(bands), power)
    levels[:, : len(frames)] = np.log10(np.maximum(in_bands, 1e-10))
    return (np.maximum(levels, levels.max() - 8) + 4) / 4


@cache
def _filters(bands: int) -> np.ndarray:
    mels = np.linspace(0, _KNEE_MEL + np.log(_RATE / 2 / _KNEE_HERTZ) / _LOG_STEP, bands + 2)
    above = np.exp(_LOG_STEP * (mels - _KNEE_MEL))
    edges = _KNEE_HERTZ * np.where(mels < _KNEE_MEL, mels / _KNEE_MEL, above)
    hertz = np.fft.rfftfreq(_WINDOW, 1 / _RATE)
    triangles = (edges[band : band + 3] for band in range(bands))
    return np.array([np.interp(hertz, at, (0, 2 / (at[2] - at[0]), 0)) for at in triangles])
