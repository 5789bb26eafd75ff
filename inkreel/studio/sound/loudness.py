"""Loudness and true peak at 48 kHz, as ITU-R BS.1770 defines them."""

import math
from collections.abc import Iterable

import numpy as np
from scipy import signal

from inkreel.providers.roles import Floats
from inkreel.studio.timeline import SAMPLE_RATE

_HEAD_SHELF = [1.53512486, -2.69169619, 1.19839281, 1, -1.69065929, 0.73248077]
_LOW_CUT = [1, -2, 1, 1, -1.99004745483398, 0.99007225036621]
_K_WEIGHTING = np.array([_HEAD_SHELF, _LOW_CUT])
_STEP = SAMPLE_RATE // 10
SILENT_LUFS = -70.0


def gain_of(decibels: float) -> float:
    return 10 ** (decibels / 20)


def loudness(blocks: Iterable[Floats]) -> float:
    """Return the gated loudness, in LUFS, of blocks shaped (channels, n)."""
    state = None
    steps, left_over = [], np.empty(0)
    for block in blocks:
        if state is None:
            state = np.zeros((2, len(block), 2))
        # The offset is filtered out; it keeps silence from decaying into slow denormal numbers.
        weighted, state = signal.sosfilt(_K_WEIGHTING, block + np.float32(1e-9), zi=state)
        power = np.concatenate([left_over, np.einsum("cn,cn->n", weighted, weighted)])
        whole = len(power) // _STEP * _STEP
        steps.append(power[:whole].reshape(-1, _STEP).mean(axis=1))
        left_over = power[whole:]
    powers = np.concatenate([np.empty(0), *steps])
    if len(powers) >= 4:
        powers = np.convolve(powers, np.full(4, 0.25), "valid")
    audible = powers[powers > 10 ** ((SILENT_LUFS + 0.691) / 10)]
    if not len(audible):
        return SILENT_LUFS
    return -0.691 + 10 * math.log10(audible[audible > audible.mean() / 10].mean())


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
