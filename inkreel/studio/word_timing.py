"""When each word of a text is spoken, judged from the sound alone, so for any narrator.

Pauses in the sound are tied to the likeliest gaps between words, longest first, and the words
between two pauses share the time by their length.
"""

import re
from bisect import bisect

import numpy as np

from inkreel.providers.roles import Floats
from inkreel.studio.pieces import Word

_FRAME_SECONDS = 0.01
_LEAST_PAUSE_FRAMES = 9
_KEPT_BEFORE_SECONDS, _KEPT_AFTER_SECONDS = 0.04, 0.08
_TOKEN = re.compile(r"\S+?(?:—+(?=\w)|\s+|$)")


def sounding_span(samples: Floats, rate: int) -> tuple[int, int]:
    """Return the samples to keep: all the speech, with room for its softest edges."""
    loud = np.flatnonzero(_is_loud(samples, rate, below_peak_db=48))
    if not len(loud):
        return 0, len(samples)
    start = loud[0] * _frame(rate) - round(_KEPT_BEFORE_SECONDS * rate)
    end = (loud[-1] + 1) * _frame(rate) + round(_KEPT_AFTER_SECONDS * rate)
    return max(int(start), 0), min(int(end), len(samples))


def time_words(text: str, samples: Floats, rate: int) -> list[Word]:
    tokens = [re.sub(r"\s+", " ", token) for token in _TOKEN.findall(text + " ")]
    said = np.cumsum([0, *map(_length_spoken, tokens)])
    loud = _is_loud(samples, rate, below_peak_db=34)
    if not loud.any():
        loud[:] = True
    first, *changes, last = np.flatnonzero(np.diff(loud, prepend=False, append=False))
    pauses = [
        (a, b)
        for a, b in zip(changes[::2], changes[1::2], strict=True)
        if b - a >= _LEAST_PAUSE_FRAMES
    ]
    speaking = np.ones(len(loud), bool)
    for start, end in pauses:
        speaking[start:end] = False
    clock = np.concatenate([[0], np.cumsum(speaking)])  # frames of speech before each frame

    gaps, anchors = [0, len(tokens)], [(first, first), (last, last)]
    for pause in sorted(pauses, key=lambda pause: pause[0] - pause[1]):
        place = bisect(anchors, pause)
        left, right = gaps[place - 1], gaps[place]
        if right - left < 2:
            continue
        ends = clock[anchors[place - 1][1]], clock[anchors[place][0]]
        expected = np.interp(said[left + 1 : right], (said[left], said[right]), ends)
        tolerance = 6 * np.sqrt(min(clock[pause[0]] - ends[0], ends[1] - clock[pause[0]]) + 10)
        unlikely = [_unlikeliness_of_pause(token) for token in tokens[left : right - 1]]
        costs = np.abs(expected - clock[pause[0]]) / tolerance + unlikely
        # A short silence away from punctuation is more often a consonant than a pause.
        if costs.min() < (1.5 if pause[1] - pause[0] >= 2 * _LEAST_PAUSE_FRAMES else 0.9):
            gaps.insert(place, left + 1 + int(costs.argmin()))
            anchors.insert(place, pause)

    words: list[Word] = []
    for n in range(len(gaps) - 1):
        left, right = gaps[n], gaps[n + 1]
        frames = anchors[n][1], anchors[n + 1][0]
        times = np.interp(said[left : right + 1], (said[left], said[right]), frames)
        times = (times * _frame(rate) / rate).tolist()
        words += map(Word, tokens[left:right], times, times[1:])
    return words


def _length_spoken(token: str) -> float:
    letters, digits = sum(map(str.isalpha, token)), sum(map(str.isdigit, token))
    drawn_out = 2 if _unlikeliness_of_pause(token) < 1 else 0
    return 1 + letters + 5 * digits + drawn_out


def _unlikeliness_of_pause(token: str) -> float:
    if re.search(r"[.!?…;:—–]\W*$", token):
        return 0.0
    return 0.15 if re.search(r"[,)”“\"]\W*$", token) else 1.0


def _frame(rate: int) -> int:
    return round(_FRAME_SECONDS * rate)


def _is_loud(samples: Floats, rate: int, below_peak_db: float) -> np.ndarray:
    padded = np.pad(samples, (0, -len(samples) % _frame(rate) if len(samples) else _frame(rate)))
    power = np.mean(padded.reshape(-1, _frame(rate)) ** 2, axis=1)
    return power > max(power.max() * 10 ** (-below_peak_db / 10), 1e-9)
