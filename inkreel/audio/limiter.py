"""A look-ahead limiter that works on a stream of blocks."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inkreel.providers.protocols import Floats

_STEP = 48  # the gain is set once a millisecond
_REACH_STEPS = 12
_CONTEXT = (2 * _REACH_STEPS + 2) * _STEP


def limit_peaks(blocks: Iterable[Floats], ceiling: float) -> Iterator[Floats]:
    """Yield the blocks, shaped (channels, n), turned down smoothly around peaks over `ceiling`.

    Every block but the last must be a whole number of milliseconds, and at least 30.
    """
    stream = iter(blocks)
    before, block = np.zeros(_CONTEXT // _STEP, np.float32), next(stream, None)
    while block is not None:
        following = next(stream, None)
        peaks = _peaks(block)
        ahead = np.zeros(1, np.float32) if following is None else _peaks(following[:, :_CONTEXT])
        around = np.concatenate([before, peaks, ahead])
        if around.max() > ceiling:
            needed = ceiling / np.maximum(around, ceiling)
            held = _windows(needed, _REACH_STEPS + 1).min(axis=1)
            gains = _windows(held, _REACH_STEPS).mean(axis=1)[len(before) :]
            ramp = np.arange(_STEP, dtype=np.float32) / _STEP
            smooth = (gains[:-1, None] + np.diff(gains)[:, None] * ramp).ravel()
            block = block * smooth[: block.shape[1]]
        yield block
        before, block = peaks[-len(before) :], following


def _windows(values: Floats, reach: int) -> Floats:
    return sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1)


def _peaks(block: Floats) -> Floats:
    return np.maximum.reduceat(np.abs(block).max(axis=0), np.arange(0, block.shape[1], _STEP))
