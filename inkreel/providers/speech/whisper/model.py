"""Whisper through faster-whisper. Only `worker.py` may import this, in a process without torch."""

import re
from pathlib import Path

import faster_whisper
import soxr

from inkreel.providers.protocols import Audio
from inkreel.providers.speech.whisper.process import Words

_RATE = 16_000
_MAX_SAMPLES = 30 * _RATE - 1
# More than anybody says. It ends the loops into which the model sometimes falls.
_TOKENS_PER_SECOND, _SPARE_TOKENS, _MAX_TOKENS = 12, 16, 220


class WhisperModel:
    def __init__(self, folder: Path, threads: int) -> None:
        self._model = faster_whisper.WhisperModel(
            str(folder), device="cpu", compute_type="int8", cpu_threads=1, num_workers=threads
        )

    def knows(self, language: str) -> bool:
        return self._model.hf_tokenizer.token_to_id(f"<|{language}|>") is not None

    def transcribe(self, audio: Audio, language: str) -> Words:
        """Return each word with its start and end, in seconds."""
        max_tokens = min(round(audio.seconds * _TOKENS_PER_SECOND) + _SPARE_TOKENS, _MAX_TOKENS)
        # This decodes the audio once. The model's own `transcribe` would go on after the last word.
        segments, _ = faster_whisper.BatchedInferencePipeline(self._model).transcribe(
            soxr.resample(audio.samples, audio.rate, _RATE)[:_MAX_SAMPLES],
            language=language,
            beam_size=1,
            vad_filter=False,
            word_timestamps=True,
            max_new_tokens=2 * max_tokens,  # CTranslate2 writes at most half of this
        )
        words: Words = []
        for word in (word for segment in segments for word in segment.words):
            text, start = word.word, float(word.start)
            if words and not text.startswith(" "):  # it splits "1,000" and "half-hour"
                before, start, _ = words.pop()
                text = before + text
            words.append((text.strip(), start, float(word.end)))
        return [word for word in words if re.search(r"\w", word[0])]
