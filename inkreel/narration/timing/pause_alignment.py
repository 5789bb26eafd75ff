"""Which pause of a recording falls in which gap between its words.

A beam search finds the likeliest reading as a whole, so one odd pause cannot shift the rest. Costs
are negative log likelihoods: of a pause, or none, at such a gap; of the pause's length; and of the
time that the words since the last pause took.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from inkreel.narration.timing.pauses import FRAME_SECONDS, Pauses


class WordGap(IntEnum):
    """What follows a word."""

    SPACE = 0
    CLAUSE = 1
    SENTENCE = 2
    PARAGRAPH = 3


# For each kind of gap: how often a reader pauses there, for how long, and the spread of its log.
_CHANCE = np.array([0.015, 0.7, 0.92, 0.95])
_USUAL_SECONDS = np.array([0.5, 0.35, 0.45, 0.8])
_SPREAD = np.array([0.8, 0.7, 0.6, 0.5])
# The share of those pauses that are hurried, and so no longer than a consonant's silence.
_HURRIED = np.array([0.03, 0.2, 0.15, 0.1])
_CONSONANTS_A_SECOND, _CONSONANT_SECONDS, _CONSONANT_SPREAD = 1.4, 0.06, 0.48
# A voice trails off at the end of a phrase, and starts the next afresh. Log odds for each dB.
_TYPICAL_RISE_DB, _WEIGHT_OF_RISE = 7, np.array([0.15, 0.15, 0.25, 0.25])
_PACE_SPREAD = 0.12
_SLACK_LETTERS = 0.2
DRAWN_OUT_LETTERS = 2
_PACE_MEMORY_LETTERS = 400
_BEAM_WIDTH = 150


class _Hypotheses(NamedTuple):
    """Ways to read the sound so far, each given by its last tie."""

    cost: np.ndarray
    pause: np.ndarray
    gap: np.ndarray
    pace: np.ndarray
    """Seconds a letter, over the last few hundred."""
    serial: np.ndarray


def tie_pauses(
    pauses: Pauses, offsets: np.ndarray, variance: np.ndarray, gaps: Sequence[WordGap]
) -> list[tuple[int, int]]:
    """Return pairs of a pause's index and the number of words before it, both ends included.

    `offsets` are the letters before each word and after the last, `variance` is what numbers
    add to their uncertainty, and `gaps` follow words.
    """
    clock = np.cumsum([0, *(pauses.start[1:] - pauses.end[:-1])]) * FRAME_SECONDS  # of speech alone
    kinds = np.array([WordGap.SPACE, *gaps])
    tying = _costs_of_tying(pauses)
    # A word before any pause is drawn out, and `offsets` allow for that only at punctuation.
    unmarked = DRAWN_OUT_LETTERS * (kinds == WordGap.SPACE)
    passing = np.cumsum(-np.log1p(-_CHANCE[kinds]))
    last_pause, last_gap, pace = len(clock) - 1, len(gaps), clock[-1] / offsets[-1]

    def step_costs(beam: _Hypotheses, pause: int, to: np.ndarray) -> np.ndarray:
        """Return the cost of going on from each reading (rows) to each gap (columns)."""
        letters = offsets[to] - offsets[beam.gap, None]
        taken = (clock[pause] - clock[beam.pause])[:, None]
        unsure = np.maximum(variance[to] - variance[beam.gap, None], 0)
        heard = np.maximum(letters, 1) + unmarked[to]
        cost = _cost_of_pace(heard, taken, beam.pace[:, None], unsure)
        cost += passing[to - 1] + (beam.cost - passing[beam.gap])[:, None]
        return np.where(letters > 0, cost, np.inf)

    ties = [(0, 0, 0)]  # pause, gap, and the serial of the tie before
    origin = np.zeros(1, int)
    beam = _Hypotheses(np.zeros(1), origin, origin, np.array([pace]), origin)
    for pause in range(1, last_pause):
        due = offsets[beam.gap] + (clock[pause] - clock[beam.pause]) / beam.pace
        reach = np.searchsorted(offsets, due + 0.6 * (due - offsets[beam.gap]) + 60).max()
        to = np.arange(beam.gap.min() + 1, min(reach + 1, last_gap))
        if not len(to):
            continue
        costs = step_costs(beam, pause, to)
        best = costs.argmin(axis=0)
        letters = offsets[to] - offsets[beam.gap[best]]
        taken = clock[pause] - clock[beam.pause[best]]
        remembered = _PACE_MEMORY_LETTERS * beam.pace[best]
        tied = _Hypotheses(
            costs.min(axis=0) + tying[pause, kinds[to]],
            np.full(len(to), pause),
            to,
            (remembered + taken) / (_PACE_MEMORY_LETTERS + letters),
            len(ties) + np.arange(len(to)),
        )
        ties += zip(tied.pause.tolist(), to.tolist(), beam.serial[best].tolist(), strict=True)
        beam = _Hypotheses(*map(np.concatenate, zip(beam, tied, strict=True)))
        # To compare readings that end in different places, each is carried on to this pause.
        since = clock[pause] - clock[beam.pause]
        due = offsets[beam.gap] + since / beam.pace
        passed = np.maximum(np.searchsorted(offsets, due - 0.3 * since / pace) - 1, beam.gap)
        outlook = beam.cost + passing[passed] - passing[beam.gap]
        left = np.maximum(offsets[-1] - due, 1)
        outlook += _cost_of_pace(
            left, clock[-1] - clock[pause], pace, variance[-1] - variance[passed]
        )
        best_few = np.argsort(outlook)[:_BEAM_WIDTH]
        beam = _Hypotheses(*(column[best_few] for column in beam))

    serial = beam.serial[step_costs(beam, last_pause, np.array([last_gap])).argmin()]
    found = [(last_pause, last_gap)]
    while serial:
        pause, gap, serial = ties[serial]
        found.append((pause, gap))
    return [(0, 0), *reversed(found)]


def _costs_of_tying(pauses: Pauses) -> np.ndarray:
    """For each pause and kind of gap, compare a reader's pause there with a consonant."""
    logs = np.log(np.maximum(pauses.end - pauses.start, 1) * FRAME_SECONDS)[:, None]
    as_pause = _surprise(logs - np.log(_USUAL_SECONDS), _SPREAD)
    as_consonant = _surprise(logs - np.log(_CONSONANT_SECONDS), _CONSONANT_SPREAD, tails=30)
    odds = _HURRIED + (1 - _HURRIED) * np.exp(as_consonant - as_pause)
    trailing_off = np.clip(pauses.rise - _TYPICAL_RISE_DB, -10, 10)[:, None] * _WEIGHT_OF_RISE
    return -np.log(odds * _CHANCE / _CONSONANTS_A_SECOND) - trailing_off


def _cost_of_pace(
    letters: np.ndarray, seconds: np.ndarray, pace: np.ndarray, variance: np.ndarray
) -> np.ndarray:
    # Letters tell the length of a few words less well than that of many.
    spread = np.sqrt(_PACE_SPREAD**2 + _SLACK_LETTERS / letters + variance / letters**2)
    return _surprise(np.log(seconds / (letters * pace)), spread) + np.log(seconds)


def _surprise(miss: np.ndarray, spread: np.ndarray | float, tails: int = 8) -> np.ndarray:
    """Student's distribution, as a reader now and then does what a normal one would rule out."""
    return (tails + 1) / 2 * np.log1p((miss / spread) ** 2 / tails) + np.log(2.55 * spread)
