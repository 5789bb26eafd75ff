"""Loudness and true peak at 48 kHz, as ITU-R BS.1770 defines them."""

import math
from collections.abc import Iterable

import numpy as np

from inkreel.providers.protocols import Floats
from inkreel.video.timeline import SAMPLE_RATE

# Each stage's numerator and denominator.
_HEAD_SHELF = [1.53512486, -2.69169619, 1.19839281], [1, -1.69065929, 0.73248077]
_LOW_CUT = [1, -2, 1], [1, -1.99004745483398, 0.99007225036621]
_STEP = SAMPLE_RATE // 10
SILENT_LUFS = -70.0


def gain_of(decibels: float) -> float:
    return 10 ** (decibels / 20)


def loudness(blocks: Iterable[Floats]) -> float:
    """Return the gated loudness, in LUFS, of blocks shaped (channels, n)."""
    weights = _k_weights()
    steps, left_over = [], None
    for block in blocks:
        if left_over is not None and left_over.size:
            block = np.concatenate([left_over, block], axis=1)
        whole = block.shape[1] // _STEP * _STEP
        spectra = np.fft.rfft(block[:, :whole].reshape(len(block), -1, _STEP), norm="forward")
        parts = spectra.view(np.float32)
        steps.append(np.einsum("csk,csk,k->s", parts, parts, weights).astype(float))
        left_over = block[:, whole:]
    powers = np.concatenate([np.empty(0), *steps])
    if len(powers) >= 4:
        powers = np.convolve(powers, np.full(4, 0.25), "valid")
    audible = powers[powers > 10 ** ((SILENT_LUFS + 0.691) / 10)]
    if not len(audible):
        return SILENT_LUFS
    return -0.691 + 10 * math.log10(audible[audible > audible.mean() / 10].mean())


def _k_weights() -> Floats:
    """Return each frequency's weight, for its real and imaginary part.

    Weighing spectra is faster than filtering, and spares the second that SciPy takes to load.
    """
    weights = np.full(_STEP // 2 + 1, 2.0)
    for numerator, denominator in (_HEAD_SHELF, _LOW_CUT):
        weights *= np.abs(np.fft.rfft(numerator, _STEP) / np.fft.rfft(denominator, _STEP)) ** 2
    return np.repeat(weights, 2).astype(np.float32)


def true_peak(blocks: Iterable[Floats]) -> float:
    """Return the highest peak, between samples too, in dBTP."""
    reach = 16
    offsets = np.arange(-reach, reach + 1)
    distances = offsets[:, None] - np.array([-0.5, -0.25, 0.25, 0.5])
    kernels = np.sinc(distances) * np.cos(np.pi * distances / (2 * reach + 2)) ** 2
    peak, before = 1e-9, None
    for block in blocks:
        joined = block if before is None else np.concatenate([before, block], axis=1)
        before = joined[:, -2 * reach :]
        levels = np.abs(joined)
        peak = max(peak, float(levels.max()))
        # Only beside a sample that is nearly the highest can the wave go higher still.
        channels, places = np.nonzero(levels[:, reach:-reach] > 0.7 * peak)
        for first in range(0, len(places), 50_000):
            some = slice(first, first + 50_000)
            around = joined[channels[some, None], places[some, None] + reach + offsets]
            peak = max(peak, float(np.abs(np.einsum("nk,kp->np", around, kernels)).max()))
    return 20 * math.log10(peak)
