"""How each mood sounds."""

import re
from dataclasses import astuple, dataclass

from inkreel.scenes.music_brief import mood_shares


@dataclass(frozen=True)
class MoodProfile:
    """Each quality runs from 0 to 1."""

    brightness: float
    motion: float
    """How often the chord changes, and how often a motif is heard."""
    pulse: float
    """From a held sound to an insistent beat."""
    shadow: float
    """How much dissonance there is."""
    space: float
    instrument: str
    """What plays the motifs."""


_PROFILES = {
    "calm": MoodProfile(0.40, 0.30, 0.05, 0.0, 0.60, "piano"),
    "warm": MoodProfile(0.45, 0.45, 0.10, 0.0, 0.40, "piano"),
    "joyful": MoodProfile(0.90, 0.85, 0.55, 0.0, 0.35, "harp"),
    "playful": MoodProfile(0.70, 1.00, 0.70, 0.0, 0.15, "marimba"),
    "curious": MoodProfile(0.60, 0.70, 0.45, 0.1, 0.35, "marimba"),
    "wondrous": MoodProfile(0.95, 0.60, 0.10, 0.0, 0.90, "celesta"),
    "mysterious": MoodProfile(0.40, 0.35, 0.10, 0.4, 0.85, "bell"),
    "melancholy": MoodProfile(0.35, 0.45, 0.05, 0.0, 0.60, "piano"),
    "sorrowful": MoodProfile(0.25, 0.25, 0.00, 0.1, 0.65, "piano"),
    "lonely": MoodProfile(0.25, 0.15, 0.00, 0.1, 1.00, "piano"),
    "tense": MoodProfile(0.40, 0.25, 0.75, 0.7, 0.40, "harp"),
    "ominous": MoodProfile(0.10, 0.10, 0.25, 0.8, 0.80, "bell"),
    "frightening": MoodProfile(0.55, 0.20, 0.50, 1.0, 0.75, "bell"),
    "urgent": MoodProfile(0.65, 0.60, 1.00, 0.4, 0.25, "harp"),
    "solemn": MoodProfile(0.35, 0.20, 0.00, 0.0, 0.90, "bell"),
    "hopeful": MoodProfile(0.75, 0.60, 0.25, 0.0, 0.55, "piano"),
    "dreamlike": MoodProfile(0.70, 0.35, 0.00, 0.1, 1.00, "celesta"),
}
_INSTRUMENT = re.compile(r"\b(piano|harp|marimba|celesta|bell)s?\b")


def profile_for(prompt: str) -> MoodProfile:
    """Blend the moods that a prompt names, and take the first instrument that it asks for."""
    shares = mood_shares(prompt) or {"calm": 1.0}
    weighted = [[share * q for q in astuple(_PROFILES[m])[:-1]] for m, share in shares.items()]
    brightness, motion, pulse, shadow, space = map(sum, zip(*weighted, strict=True))
    match = _INSTRUMENT.search(prompt.lower())
    instrument = match[1] if match else _PROFILES[next(iter(shares))].instrument
    return MoodProfile(brightness, motion, pulse, shadow, space, instrument)
