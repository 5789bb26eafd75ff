"""The embedded narrator: Piper's voices, on ONNX Runtime."""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from inkreel.errors import InvalidInput, ProviderError
from inkreel.prose.spoken import spoken
from inkreel.providers import piper_voices
from inkreel.providers.roles import Audio, Utterance

if TYPE_CHECKING:
    from piper import PiperVoice

_PACES = {"": 1.0, "slow": 1.06, "brisk": 0.94}
_LENGTH_SCALE = 1.0
_GAIN = 1.0
_PEAK = 0.98
# The voices learnt from clips of up to ten seconds, and lose their tune in much longer ones.
_LONGEST_BREATH = 220
_PAUSE_SECONDS = {".": 0.45, "!": 0.45, "?": 0.45, ";": 0.32, ":": 0.32, "—": 0.3, ",": 0.22}
_MARGIN_SECONDS = 0.05
# After "Stop!" a word in lower case, such as "she cried", belongs to the same breath.
_SENTENCE_END = re.compile(r"(?<=[.!?]) +(?=(\w))|(?<=[。！？])(?=(\w))")
_CUTS = [
    re.compile(pattern)
    for pattern in (
        r"(?<=[.!?;:—]) ",
        r"(?<=,) |(?<=[，、；])",
        r" (?=(?:and|but|or|which|that|because|while|when|a|ale|nebo)\b)",
        r" ",
        r"(?<=.)",
    )
]
_loading = threading.Lock()


class PiperNarrator:
    """Safe to call from many threads, and fastest with one for each core."""

    request_characters = 0

    def __init__(self, model: str | None = None) -> None:
        self.name = f"piper:{model}" if model else "piper"
        self._chosen = [piper_voices.check_voice(model)[0]] if model else []

    def default_voice(self, language: str) -> str:
        if voices := self.voices(language):
            return voices[0]
        raise InvalidInput(
            f"Piper has no default voice for the language {language!r}. Choose one from "
            f"{piper_voices.CATALOGUE} and set INKREEL_NARRATOR=piper:VOICE."
        )

    def voices(self, language: str) -> list[str]:
        return list(dict.fromkeys(self._chosen + piper_voices.known_voices(language)))

    def prepare(self, text: str, *, voice: str, language: str, brief: str) -> Utterance:
        piper_voices.check_voice(voice)
        pace = re.search(r"\b(slow|brisk)(?:ly)?\b", brief.lower())
        return Utterance(spoken(text, language), voice, pace[1] if pace else "")

    def speak(self, utterance: Utterance) -> Audio:
        import numpy as np
        from piper import SynthesisConfig

        with _loading:
            voice = _load(utterance.voice)
        rate = voice.config.sample_rate
        stretch = _PACES.get(utterance.direction, 1.0)
        settings = SynthesisConfig(length_scale=voice.config.length_scale * _LENGTH_SCALE * stretch)
        parts = [np.zeros(round(_MARGIN_SECONDS * rate), np.float32)]
        for breath in breaths(utterance.text):
            if not (ids := _phoneme_ids(voice, breath)):
                continue
            sound = np.asarray(voice.phoneme_ids_to_audio(ids, settings), np.float32) * _GAIN
            pause = _PAUSE_SECONDS.get(breath[-1], 0.08) * stretch
            parts += [sound / max(1, np.abs(sound).max() / _PEAK)]
            parts += [np.zeros(round(pause * rate), np.float32)]
        return Audio(np.concatenate([*(parts[:-1] or parts), parts[0]]), rate)

    def credit(self, voice: str) -> str:
        return f"Narration: synthetic voice {voice}, by Piper ({piper_voices.CATALOGUE})"


def breaths(text: str) -> Iterator[str]:
    """Cut text into sentences, and long sentences at the strongest break near their middle."""
    ends = [end.end() for end in _SENTENCE_END.finditer(text) if not text[end.end()].islower()]
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        yield from _halved(text[start:end].strip())


def _halved(text: str) -> Iterator[str]:
    if len(text) <= _LONGEST_BREATH:
        if re.search(r"\w", text):
            yield text
        return
    middle = len(text) / 2
    for pattern in _CUTS:
        cut = min(
            (c.end() for c in pattern.finditer(text)), key=lambda c: abs(c - middle), default=0
        )
        if abs(cut - middle) < 0.32 * len(text):
            break
    yield from _halved(text[:cut].strip())
    yield from _halved(text[cut:].strip())


def _phoneme_ids(voice: PiperVoice, breath: str) -> list[int]:
    # Piper would read [[...]] as phonemes. Without a closing mark, the last word is cut short.
    text = re.sub(r"[\[\]]", " ", breath).removesuffix(" —")
    text += "," if text != breath or breath[-1].islower() else ""
    sentences = voice.phonemize(text)  # takes Piper's own lock around espeak
    phonemes = [phoneme for sentence in sentences for phoneme in [" ", *sentence]][1:]
    known = [phoneme for phoneme in phonemes if phoneme in voice.config.phoneme_id_map]
    return voice.phonemes_to_ids(known) if any(map(str.isalpha, known)) else []


@cache
def _load(voice: str) -> PiperVoice:
    import onnxruntime
    from piper import PiperConfig, PiperVoice

    settings, model = piper_voices.voice_files(voice)
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        config = PiperConfig.from_dict(json.loads(settings.read_text(encoding="utf-8")))
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:
        raise ProviderError(
            f"The voice {voice} cannot be loaded: {error} Delete the files in {model.parent} "
            "to have them downloaded again."
        ) from error
    return PiperVoice(session, config, espeak_data_dir=_espeak_data())


@cache
def _espeak_data() -> Path:
    from piper.phonemize_espeak import ESPEAK_DATA_DIR

    return piper_voices.reachable_by_espeak(ESPEAK_DATA_DIR)
