"""Where a voice stops, in a recording that may hiss, breathe and change its level."""

from typing import NamedTuple

import numpy as np

from inkreel.providers.protocols import Floats

FRAME_SECONDS = 0.01

_MIN_PAUSE_FRAMES = 3
_LEVEL_FRAMES = 600
_SILENT_DB = -90
_VOICE_HERTZ = (80, 500)
_ABOVE_NOISE_DB = 5
# Below the loudest sound nearby.
_AUDIBLE_DB, _VOWEL_DB, _DEEPEST_FADE_DB = 34, 22, 20
# How far consonants reach from their vowel. Soft sound that is farther away is a breath.
_FRAMES_BEFORE_VOWEL, _FRAMES_AFTER_VOWEL = 12, 20
_TAIL_FRAMES, _ONSET_FRAMES = 12, 25


class Pauses(NamedTuple):
    """In frames and in order, with an empty pause at each end of the speech."""

    start: np.ndarray
    end: np.ndarray
    rise: np.ndarray
    """How many dB louder the voice comes back than it left off."""


def frame_samples(rate: int) -> int:
    return round(FRAME_SECONDS * rate)


def frame_levels(samples: Floats, rate: int) -> np.ndarray:
    """Return the level of each frame in dB. No sound at all is one silent frame."""
    size = frame_samples(rate)
    frames = np.pad(samples, (0, -len(samples) % size if len(samples) else size)).reshape(-1, size)
    power = np.einsum("ij,ij->i", frames, frames) / size
    return 10 * np.log10(np.maximum(power, 1e-12))


def find_pauses(samples: Floats, rate: int) -> Pauses:
    levels = frame_levels(samples, rate)
    # The filter rings on after a sound, but a band cannot be louder than the whole.
    speaking = _is_speech(levels, np.minimum(_voice_levels(samples, rate), levels))
    first, *changes, last = np.flatnonzero(np.diff(speaking, prepend=False, append=False))
    pairs = zip(changes[::2], changes[1::2], strict=True)
    pauses = [(start, end) for start, end in pairs if end - start >= _MIN_PAUSE_FRAMES]
    rises = [
        levels[end : end + _ONSET_FRAMES].max() - levels[max(start - _TAIL_FRAMES, 0) : start].max()
        for start, end in pauses
    ]
    starts, ends = np.array([(first, first), *pauses, (last, last)]).T
    return Pauses(starts, ends, np.array([0, *rises, 0]))


def _voice_levels(samples: Floats, rate: int) -> np.ndarray:
    """Return the levels of the low band alone, where vowels are strong and breath is weak."""
    from scipy.signal import butter, sosfilt

    band = butter(3, _VOICE_HERTZ, "bandpass", fs=rate, output="sos")
    return frame_levels(sosfilt(band, samples) if len(samples) else samples, rate)


def _is_speech(levels: np.ndarray, voice: np.ndarray) -> np.ndarray:
    audible, vowels = _stands_out(levels, _AUDIBLE_DB), _stands_out(voice, _VOWEL_DB)
    audible |= _stands_out(voice, _AUDIBLE_DB)
    speech = audible & _greatest_within(vowels, _FRAMES_AFTER_VOWEL, _FRAMES_BEFORE_VOWEL)
    return speech if speech.any() else ~speech


def _stands_out(levels: np.ndarray, below_nearby_db: float) -> np.ndarray:
    nearby = _greatest_within(levels, _LEVEL_FRAMES // 2, _LEVEL_FRAMES // 2)
    nearby = np.maximum(nearby, levels.max() - _DEEPEST_FADE_DB)
    # Speech without a pause has no floor to be seen, so the estimate stays under its vowels.
    noise = np.minimum(np.percentile(levels, 10) + _ABOVE_NOISE_DB, nearby - _VOWEL_DB)
    return levels > np.maximum(np.maximum(nearby - below_nearby_db, noise), _SILENT_DB)


def _greatest_within(values: np.ndarray, back: int, ahead: int) -> np.ndarray:
    padded = np.pad(values, (back, ahead), mode="edge")
    return np.lib.stride_tricks.sliding_window_view(padded, back + ahead + 1).max(axis=1)
