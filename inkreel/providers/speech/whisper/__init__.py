"""The speech recogniser: a multilingual Whisper model on the processor, in a process of its own.

CTranslate2 and torch each bring their own cuDNN and OpenMP, and on Windows a process that loads
both crashes. So only `worker.py` loads CTranslate2, and it cannot import torch.
"""

import threading
from typing import Self

from inkreel.checks import Check, Outcome
from inkreel.errors import InkreelError, ProviderError
from inkreel.machine import core_count
from inkreel.providers.protocols import Audio
from inkreel.providers.speech import model_language
from inkreel.providers.speech.whisper.files import check_model, converted_folder, source_files
from inkreel.providers.speech.whisper.process import Setup, WhisperProcess

_FOR_ENGLISH, _FOR_OTHERS = "openai/whisper-base", "openai/whisper-small"


class WhisperRecogniser:
    """Its process starts at the first `transcribe`, and ends with the `with` block.

    Safe to call from many threads, and fastest with one for each core.
    """

    requests_at_once = min(core_count(), 4)

    def __init__(self, model: str | None, language: str) -> None:
        self.language = model_language(language)
        self.name = model or (_FOR_ENGLISH if self.language == "en" else _FOR_OTHERS)
        self._process: WhisperProcess | None = None
        self._is_closed = False
        self._downloading = threading.Lock()
        self._changing_process = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._changing_process:
            self._is_closed = True
            if self._process:
                self._process.stop()

    def transcribe(self, audio: Audio) -> list[tuple[str, float, float]]:
        return self._started_process().transcribe(audio)

    def _started_process(self) -> WhisperProcess:
        folder = converted_folder(self.name)
        with self._downloading:  # in this process, which can show the progress
            sources = {} if folder.is_dir() else source_files(self.name)
        with self._changing_process:
            if self._is_closed:
                raise ProviderError("Proof-listening has been stopped.")
            if not self._process:
                setup = Setup(self.name, self.language, self.requests_at_once, folder, sources)
                self._process = WhisperProcess(setup)
            return self._process

    def checks(self) -> list[Check]:
        try:
            check_model(self.name)
        except InkreelError as error:
            return [Check("Proof-listening", Outcome.FAILED, str(error))]
        if converted_folder(self.name).is_dir():
            return [Check("Proof-listening", Outcome.PASSED, f"{self.name} is ready.")]
        return [Check("Proof-listening", Outcome.UNCHECKED, f"{self.name} is set up on first use.")]
