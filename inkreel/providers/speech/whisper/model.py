"""Whisper through CTranslate2. Only `worker.py` may import this, in a process without torch."""

import re
from pathlib import Path

from ctranslate2 import StorageView
from ctranslate2.models import Whisper
from tokenizers import Tokenizer

from inkreel.providers.protocols import Audio
from inkreel.providers.speech.whisper.spectrum import log_mel

_FRAMES_A_SECOND = 50
# More than anybody says. It ends the loops into which the model sometimes falls.
_TOKENS_A_SECOND, _SPARE_TOKENS, _MOST_TOKENS = 12, 16, 220


class WhisperModel:
    def __init__(self, folder: Path, threads: int) -> None:
        self._model = Whisper(
            str(folder), compute_type="int8", intra_threads=1, inter_threads=threads
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def knows(self, language: str) -> bool:
        return self._tokenizer.token_to_id(f"<|{language}|>") is not None

    def transcribe(self, audio: Audio, language: str) -> list[tuple[str, float, float]]:
        """Return each word with its start and end, in seconds."""
        model, tokenizer = self._model, self._tokenizer
        marks = ("startoftranscript", language, "transcribe", "notimestamps")
        prompt = [tokenizer.token_to_id(f"<|{mark}|>") for mark in marks]
        room = min(round(audio.seconds * _TOKENS_A_SECOND) + _SPARE_TOKENS, _MOST_TOKENS)
        sound = model.encode(StorageView.from_array(log_mel(audio, model.n_mels)[None]))
        # CTranslate2 writes at most half of the length that it is given.
        [reply] = model.generate(sound, [prompt], beam_size=1, max_length=2 * room)
        ending = tokenizer.token_to_id("<|endoftext|>")
        if not (tokens := [token for token in reply.sequences_ids[0] if token < ending]):
            return []
        frames = max(round(2 * _FRAMES_A_SECOND * audio.seconds), 16)
        [path] = model.align(sound, prompt[:-1], [tokens], frames)
        return _words(tokens, path.alignments, tokenizer)


def _words(
    tokens: list[int], path: list[tuple[int, int]], tokenizer: Tokenizer
) -> list[tuple[str, float, float]]:
    reached = {token: frame / _FRAMES_A_SECOND for token, frame in reversed(path)}
    end = path[-1][1] / _FRAMES_A_SECOND
    # Ġ is how the tokenizer writes the space before a word.
    firsts = [
        n for n, token in enumerate(tokens) if not n or str(tokenizer.id_to_token(token))[0] == "Ġ"
    ]
    words = []
    for first, after in zip(firsts, [*firsts[1:], len(tokens)], strict=True):
        if re.search(r"\w", text := tokenizer.decode(tokens[first:after]).strip()):
            words.append((text, reached.get(first, end), reached.get(after, end)))
    return words
