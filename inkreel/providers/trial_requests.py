"""The smallest real request that each role can be given, to see that a provider works."""

import time
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from inkreel.providers.llm.structured_output import ask
from inkreel.providers.protocols import Audio, MusicBrief, PictureBrief, Prompt, Releasable
from inkreel.providers.speech.whisper import WhisperRecogniser

_GREETINGS = {"cs": "Dobrý večer, začínáme.", "en": "Good evening, we begin."}


class _Colour(BaseModel):
    colour: str


def try_provider(
    role: str, provider: Any, languages: Sequence[str], speech: dict[str, Audio] | None = None
) -> str:
    """Make a trial request, and describe the result. A narrator's sound is added to `speech`."""
    started = time.monotonic()
    try:
        outcome = _request(role, provider, languages, {} if speech is None else speech)
    finally:
        if isinstance(provider, Releasable):
            provider.release()
    return f"{provider.name} {outcome} in {time.monotonic() - started:.1f} s."


def try_recogniser(recogniser: WhisperRecogniser, speech: Audio | None) -> str:
    """Transcribe the speech, or else a second of silence, and describe the result."""
    import numpy as np

    started = time.monotonic()
    with recogniser:
        words = recogniser.transcribe(speech or Audio(np.zeros(16_000, np.float32), 16_000))
    text = " ".join(word for word, _, _ in words)
    result = f"heard “{text}”" if speech else "listened to a second of silence"
    return f"{recogniser.name} {result} in {time.monotonic() - started:.1f} s."


def _request(role: str, provider: Any, languages: Sequence[str], speech: dict[str, Audio]) -> str:
    match role:
        case "llm":
            ask(provider, Prompt("Answer briefly.", "What colour is snow?", 40), _Colour)
            return "answered"
        case "narrator":
            voices = {provider.default_voice(language): language for language in languages}
            for voice, language in voices.items():
                words = _GREETINGS.get(language, "1, 2, 3.")
                utterance = provider.prepare(words, voice=voice, language=language, brief="")
                speech[language] = provider.speak(utterance)
            return f"spoke as {' and '.join(voices)}"
        case "painter":
            provider.paint(PictureBrief("A lighthouse at dusk", "calm", "", 512, 288, 1))
            return "painted"
        case "composer":
            provider.compose(MusicBrief("calm, soft piano", 60, "F major", 10, 0.8))
            return "composed ten seconds"
        case _:
            return f"made a vector of {provider.embed(['A lighthouse']).shape[1]} dimensions"
