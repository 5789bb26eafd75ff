"""One brief for an episode's soundtrack, from its scenes' moods, by rule or by a model."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field

from inkreel.errors import InvalidInput
from inkreel.providers.llm.structured_output import InvalidAnswer, ask, text_field
from inkreel.providers.protocols import LanguageModel, MusicBrief, Prompt

_LOOP_SECONDS = 105
_PHRASE_BEATS = 16
_MAX_MOODS = 3
_MIN_SHARE = 0.12
_MAX_TEMPERATURE = 2.0
_NATURALS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_KEY = re.compile(
    r"(?P<letter>[a-g])[ -]?(?:(?P<sharp>[#♯]|sharp)|(?P<flat>[b♭]|flat))?"
    r"[ -]?(?P<mode>major|maj|minor|min|m)?",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]+")
_NEGATIONS = {"no", "not", "never", "without"}


@dataclass(frozen=True)
class _Mood:
    bpm: int
    key: str
    instruments: str
    synonyms: str
    """A pattern for the words that mean much the same."""


_MOODS = {
    "calm": _Mood(60, "F major", "soft felt piano", r"calm\w*|peace\w*|seren\w+|tranquil|quiet"),
    "warm": _Mood(66, "Eb major", "mellow strings", r"warmth|tender\w*|co[sz]y|lov\w+|romantic"),
    "joyful": _Mood(88, "D major", "harp arpeggios", r"joy\w*|happy|cheer\w*|triumph\w*|elated"),
    "playful": _Mood(92, "G major", "light pizzicato", r"whims\w+|comic\w*|humor\w*|mischie\w+"),
    "curious": _Mood(78, "A major", "sparse marimba", r"curiosity|inquisitive|puzzl\w+|intrigu\w+"),
    "wondrous": _Mood(68, "E major", "shimmering celesta", r"wonder\w*|awed?|magic\w*|enchant\w+"),
    "mysterious": _Mood(60, "D minor", "distant bells", r"myster\w+|eerie|uncanny|strange|secret"),
    "melancholy": _Mood(58, "A minor", "slow piano", r"melanchol\w+|wistful|nostalg\w+|bitters\w+"),
    "sorrowful": _Mood(52, "C minor", "low cello", r"sorrow\w*|sad|sadness|grie\w+|mourn\w+"),
    "lonely": _Mood(54, "E minor", "single piano notes", r"lonel\w+|desolat\w+|bleak|isolat\w+"),
    "tense": _Mood(80, "B minor", "a muted pulse", r"tension|suspense\w*|anxi\w+|uneas\w+|angry"),
    "ominous": _Mood(54, "C# minor", "deep drones", r"dark\w*|forebod\w+|sinister|menac\w+|grim"),
    "frightening": _Mood(66, "F minor", "dissonant strings", r"fright\w*|fear\w*|terror|horr\w+"),
    "urgent": _Mood(104, "G minor", "a low ostinato", r"urgency|frantic|hurried|panic\w*|action"),
    "solemn": _Mood(52, "G minor", "soft organ", r"solemn\w+|grave|somb\w+|reverent|stately"),
    "hopeful": _Mood(72, "C major", "rising piano", r"hopes?|uplift\w+|optimis\w+|relie\w+"),
    "dreamlike": _Mood(56, "Ab major", "glass chimes", r"dream\w*|ethereal|surreal|hazy|floating"),
}


def music_brief(moods: Sequence[str], weights: Sequence[float]) -> MusicBrief:
    """Combine scenes' mood briefs, each counting by its weight, such as its length."""
    totals: dict[str, float] = defaultdict(float)
    for brief, weight in zip(moods, weights if any(weights) else [1] * len(moods), strict=True):
        for mood, share in mood_shares(brief).items():
            totals[mood] += share * weight
    if not (whole := sum(totals.values())):
        totals, whole = {"calm": 1}, 1
    first, *others = sorted(totals, key=totals.__getitem__, reverse=True)[:_MAX_MOODS]
    main_moods = [first, *(mood for mood in others if totals[mood] >= _MIN_SHARE * whole)]
    leading = {mood: totals[mood] for mood in main_moods}

    bpm = round(sum(_MOODS[m].bpm * total for m, total in leading.items()) / sum(leading.values()))
    # The further the scenes stray from the leading mood, the more the music may wander.
    spread = 1 - totals[first] / whole
    instruments = ", ".join(_MOODS[mood].instruments for mood in main_moods[:2])
    prompt = (
        f"{', '.join(leading)}, instrumental ambient underscore, evolving pads, {instruments}, "
        "spacious reverb, even dynamics, no vocals, no drums"
    )
    key = _MOODS[first].key
    return MusicBrief(prompt, bpm, key, loop_seconds(bpm), round(0.8 + 0.3 * spread, 2))


def loop_seconds(bpm: int) -> int:
    """Return a length of whole phrases, so that the beat carries over the loop's join."""
    phrase_seconds = _PHRASE_BEATS * 60 / bpm
    return round(round(_LOOP_SECONDS / phrase_seconds) * phrase_seconds)


def check_music_brief(brief: MusicBrief) -> MusicBrief:
    """Return the brief with its key in the usual form, or say which value cannot be used."""
    if not brief.prompt.strip():
        raise InvalidInput("The music prompt is empty. Describe the music, as in 'calm, warm'.")
    if not 30 <= brief.bpm <= 300:
        raise InvalidInput(f"The tempo must be from 30 to 300 bpm, not {brief.bpm}.")
    if not 10 <= brief.seconds <= 600:
        raise InvalidInput(f"The loop must last from 10 to 600 seconds, not {brief.seconds}.")
    if not (math.isfinite(brief.temperature) and 0 <= brief.temperature <= _MAX_TEMPERATURE):
        raise InvalidInput(
            f"The temperature must be from 0 to {_MAX_TEMPERATURE:g}, not {brief.temperature}."
        )
    if not 0 < brief.top_p <= 1:
        raise InvalidInput(f"top_p must be above 0 and at most 1, not {brief.top_p}.")
    return replace(brief, prompt=" ".join(brief.prompt.split()), key=_normalise_key(brief.key))


def mood_shares(text: str) -> dict[str, float]:
    """Return the known moods that a text names, as shares of 1; earlier words count for more."""
    words = _WORD.findall(text.lower())
    named = dict.fromkeys(
        name
        for before, word in zip(["", *words], words, strict=False)
        for name, mood in _MOODS.items()
        if before not in _NEGATIONS and (word == name or re.fullmatch(mood.synonyms, word))
    )
    scores = {name: 0.5**rank for rank, name in enumerate(named)}
    return {name: score / sum(scores.values()) for name, score in scores.items()}


def tonic_and_mode(key: str) -> tuple[int, str]:
    """Return the tonic, in semitones above C, and `major` or `minor`."""
    note, mode = _normalise_key(key).split()
    return (_NATURALS[note[0]] + note.count("#") - note.count("b")) % 12, mode


def _normalise_key(key: str) -> str:
    if not (found := _KEY.fullmatch(" ".join(key.split()))):
        raise InvalidInput(f"{key!r} is not a key. Write one like 'D minor', 'Eb major' or 'F#m'.")
    accidental = ""
    if found["sharp"] or found["flat"]:
        accidental = "#" if found["sharp"] else "b"
    # On a chord sheet "Am" is minor and "AM" major.
    minor = found["mode"] == "m" or (found["mode"] or "").lower().startswith("min")
    return f"{found['letter'].upper()}{accidental} {'minor' if minor else 'major'}"


_USUAL_TEMPERATURE = 0.8
_TONICS = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
_INSTRUCTIONS = """\
You brief a music generator. One instrumental loop will play under the whole of a narrated \
chapter, so it must suit all its moods, above all the longest, and leave room for the voice: even \
dynamics, no vocals, no drums, no sudden entries. Name genre, instruments and texture, in English, \
as comma-separated tags. Name no artist and no existing piece."""


class _Score(BaseModel):
    prompt: str = text_field("At most 30 words", 300)
    bpm: int = Field(json_schema_extra={"minimum": 40, "maximum": 130})
    tonic: str = Field(json_schema_extra={"enum": list(_TONICS)})
    mode: str = Field(json_schema_extra={"enum": ["major", "minor"]})

    def as_brief(self) -> MusicBrief:
        key, seconds = f"{self.tonic} {self.mode}", loop_seconds(max(self.bpm, 1))
        brief = MusicBrief(self.prompt, self.bpm, key, seconds, _USUAL_TEMPERATURE)
        try:
            return check_music_brief(brief)
        except InvalidInput as error:
            raise InvalidAnswer(str(error)) from None


def ask_music_brief(
    model: LanguageModel, moods: Sequence[str], weights: Sequence[float]
) -> MusicBrief:
    scenes = "\n".join(
        f"- {weight / (sum(weights) or 1):.0%} of the time: {mood}"
        for mood, weight in zip(moods, weights, strict=True)
    )
    prompt = Prompt(_INSTRUCTIONS, f"The scenes, in order:\n{scenes}", max_tokens=300)
    return ask(model, prompt, _Score, _Score.as_brief).as_brief()
