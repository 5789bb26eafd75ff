"""The notes of a loop: chords, their voices, motifs and a pulse. Times are in beats."""

import math
from dataclasses import dataclass
from itertools import combinations, groupby, pairwise
from random import Random
from typing import NamedTuple

from inkreel.providers.music.ambient.moods import MoodProfile, profile_for
from inkreel.providers.protocols import MusicBrief
from inkreel.scenes.music_brief import tonic_and_mode

_BAR = 4
_SCALES = {"major": (0, 2, 4, 5, 7, 9, 11), "minor": (0, 2, 3, 5, 7, 8, 10)}
# Roots as steps of the scale, 0 being the tonic. Each phrase starts at home and leads back there.
_PHRASES = {
    "major": [
        (0, 3, 0, 4), (0, 5, 3, 4), (0, 4, 5, 3), (0, 2, 3, 4), (0, 3, 1, 4), (0, 5, 0, 3),
        (0, 1, 0, 3), (0, 2, 5, 3),
    ],
    "minor": [
        (0, 5, 0, 3), (0, 5, 3, 4), (0, 3, 5, 4), (0, 6, 5, 4), (0, 2, 3, 4), (0, 5, 2, 6),
        (0, 3, 0, 4), (0, 4, 5, 3),
    ],
}  # fmt: skip
_PAD_RANGE = range(53, 78)
_VOICES = 4
_ACCENTS: dict[float, float] = {0: 1.0, 1: 0.8}  # of a strong beat and a weak one
_RHYTHMS = [(0, 2, 4), (0, 1, 2), (0, 1, 4), (0, 3, 4), (1, 2, 4), (0, 1, 2, 4), (0, 2, 3, 5)]
_LIVELY_RHYTHMS = [(0, 0.5, 1, 2, 3), (0, 1, 1.5, 2, 4), (0, 1, 2, 2.5, 3), (0, 1.5, 2, 3, 4)]


class Note(NamedTuple):
    pitch: int
    """As in MIDI: 60 is middle C."""
    start: float
    length: float
    strength: float = 1.0


class Chord(NamedTuple):
    tones: tuple[int, ...]
    """In semitones above C, the root first and the colouring tone last."""
    start: float
    length: float


@dataclass(frozen=True)
class Score:
    brief: MusicBrief
    profile: MoodProfile
    chords: list[Chord]
    pads: list[Note]
    bass: list[Note]
    motifs: list[Note]
    pulse: list[Note]


def write_score(brief: MusicBrief) -> Score:
    # Seeding with text keeps negative seeds apart from positive ones.
    random = Random(str(brief.seed))
    profile = profile_for(brief.prompt)
    tonic, mode = tonic_and_mode(brief.key)
    scale = [(tonic + step) % 12 for step in _SCALES[mode]]
    chords = _progression(brief, profile, scale, _PHRASES[mode], random)
    held = _at_or_above(52, tonic)
    pads = _lead_voices(chords, profile, held) + _dissonances(chords, profile, random)
    drone = [Note(held, chord.start, chord.length, 0.6) for chord in chords]
    # The bass keeps a fourth below the drone, as low notes any closer growl.
    lowest = min(39, held - 16)
    roots = [Note(_at_or_above(lowest, c.tones[0]), c.start, c.length) for c in chords]
    motifs = _motifs(chords, profile, brief.temperature, random)
    bass = _tie_repeats(roots) + _tie_repeats(drone)
    return Score(brief, profile, chords, pads, bass, motifs, _pulse(chords, profile))


def _progression(
    brief: MusicBrief,
    profile: MoodProfile,
    scale: list[int],
    phrases: list[tuple[int, int, int, int]],
    random: Random,
) -> list[Chord]:
    beats = brief.seconds * brief.bpm / 60
    chord_seconds = 10 - 5 * profile.motion
    length = _BAR * 2 ** max(0, round(math.log2(chord_seconds * brief.bpm / 60 / _BAR)))
    count = max(1, round(beats / length))
    theme = random.choice(phrases)
    roots: list[int] = []
    while len(roots) < count:
        strays = roots and random.random() < 0.8 * brief.temperature
        roots += random.choice(phrases) if strays else theme
    colours = {root: random.choice((1, 1, 6)) for root in range(7)}
    chords = []
    for index, root in enumerate(roots[:count]):
        colour = random.choice((0, 1, 6)) if random.random() < brief.temperature / 2 else None
        # The dominant is suspended, as its third would grate against the drone.
        steps = [0, 3 if root == 4 else 2, 4, colours[root] if colour is None else colour]
        if (scale[(root + steps[3]) % 7] - scale[root]) % 12 == 1:
            steps[3] = 6  # a seventh, in place of a harsh minor ninth
        tones = tuple(scale[(root + step) % 7] for step in steps)
        start = index * length
        chords.append(Chord(tones, start, length if index < count - 1 else beats - start))
    return chords


def _lead_voices(chords: list[Chord], profile: MoodProfile, drone: int) -> list[Note]:
    """Move each voice as little as will do, and hold the tones that two chords share."""
    centre = 61 + 7 * profile.brightness
    voicing: tuple[float, ...] = tuple(centre + offset for offset in (-7, -2, 2, 7))
    notes = []
    # The second time round, the first chord follows from the last.
    for chord in chords * 2:
        choices = combinations([p for p in _PAD_RANGE if p % 12 in chord.tones], _VOICES)
        chosen = min(
            (choice for choice in choices if {p % 12 for p in choice} == set(chord.tones)),
            key=lambda choice: _voicing_cost(voicing, choice, centre, drone),
        )
        notes += [
            Note(p, chord.start, chord.length, 1 if p % 12 in chord.tones[:3] else 0.65)
            for p in chosen
        ]
        voicing = chosen
    return _tie_repeats(notes[len(notes) // 2 :])


def _voicing_cost(
    before: tuple[float, ...], after: tuple[int, ...], centre: float, drone: int
) -> float:
    movement = sum(abs(old - new) for old, new in zip(before, after, strict=True))
    clashes = sum(
        high - low in (1, 13) or (high - low == 2 and low < 57)
        for low, high in combinations(sorted({drone, *after}), 2)
    )
    gaps = sum(high - low > 9 for low, high in pairwise(after))
    return movement + 12 * clashes + 4 * gaps + abs(sum(after) / _VOICES - centre)


def _dissonances(chords: list[Chord], profile: MoodProfile, random: Random) -> list[Note]:
    """A semitone or a tritone above the root, swelling high over some of the chords."""
    return [
        Note(
            _at_or_above(72, chord.tones[0] + random.choice((1, 1, 6))),
            chord.start + chord.length / 4,
            chord.length / 2,
            0.45 * profile.shadow,
        )
        for chord in chords
        if random.random() < 1.1 * profile.shadow - 0.2
    ]


def _motifs(
    chords: list[Chord], profile: MoodProfile, temperature: float, random: Random
) -> list[Note]:
    """One figure, fitted to each chord that it meets; the hotter, the more it is varied."""
    lowest = round(67 + 7 * profile.brightness)
    rhythms = _LIVELY_RHYTHMS if profile.motion > 0.65 else _RHYTHMS

    def figure() -> list[tuple[float, int]]:
        height, notes = random.randint(1, 4), []
        for beat in random.choice(rhythms):
            notes.append((beat, height))
            steps = [step for step in (-2, -1, -1, 1, 1, 2) if 0 <= height + step <= 5]
            height += random.choice(steps)
        return notes

    theme, motifs = figure(), []
    due = 0.7
    for bar in range(0, math.floor(chords[-1].start + chords[-1].length) - _BAR + 1, 2 * _BAR):
        due += (0.4 + 0.7 * profile.motion) * random.uniform(0.8, 1.2)
        if due < 1:
            continue
        due -= 1
        for beat, height in figure() if random.random() < 0.45 * temperature else theme:
            tones = _chord_at(chords, bar + beat).tones
            ladder = [p for p in range(lowest, lowest + 36) if p % 12 in tones]
            accent = _ACCENTS.get(beat % 2, 0.6)
            motifs.append(Note(ladder[height], bar + beat, 1, accent * random.uniform(0.75, 1)))
    return motifs


def _pulse(chords: list[Chord], profile: MoodProfile) -> list[Note]:
    """Roots and fifths on the beat, and between the beats too when the mood presses."""
    if profile.pulse < 0.2:
        return []
    notes = []
    for half in range(math.floor(2 * (chords[-1].start + chords[-1].length) - 0.5)):
        if half % 2 and profile.pulse < 0.65:
            continue
        root, _, fifth, _ = _chord_at(chords, half / 2).tones
        pitch = _at_or_above(55, fifth if half % 4 == 2 and profile.shadow < 0.5 else root)
        accent = 0.45 if half % 2 else 0.8
        if half % (2 * _BAR) == 0:
            accent = 1
        notes.append(Note(pitch, half / 2, 0.5, accent * profile.pulse))
    return notes


def _chord_at(chords: list[Chord], beat: float) -> Chord:
    beat %= chords[-1].start + chords[-1].length
    return next(chord for chord in reversed(chords) if chord.start <= beat)


def _at_or_above(lowest: int, tone: int) -> int:
    return lowest + (tone - lowest) % 12


def _tie_repeats(notes: list[Note]) -> list[Note]:
    """Join repeated notes, up to three at a time so that a held tone still breathes."""
    tied: list[Note] = []
    for _, same_pitch in groupby(sorted(notes), key=lambda note: note.pitch):
        held = 0
        for note in same_pitch:
            if 0 < held < 3 and tied[-1].start + tied[-1].length == note.start:
                tied[-1] = tied[-1]._replace(length=tied[-1].length + note.length)
                held += 1
            else:
                tied.append(note)
                held = 1
    return tied
