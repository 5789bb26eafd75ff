"""The parent's side of Whisper's process.

Pickles pass through its standard streams: first a `Setup`, then numbered pieces of audio. Each is
answered with its number, and its words or an `InkreelError`.
"""

import itertools
import pickle
import subprocess
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from inkreel.errors import InkreelError, ProviderError
from inkreel.processes import log_tail, module_command, spawn
from inkreel.providers.protocols import Audio

Words = list[tuple[str, float, float]]


@dataclass(frozen=True)
class Setup:
    model: str
    language: str
    threads: int
    converted_folder: Path
    sources: dict[str, Path]
    """The published files, if the folder has yet to be made from them."""


class WhisperProcess:
    def __init__(self, setup: Setup) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  (closed once the process has ended)
        self._process = spawn(
            module_command("inkreel.providers.speech.whisper.worker"),
            stdout=subprocess.PIPE,
            stderr=self._log,
        )
        self._numbers = itertools.count()
        self._sending = threading.Lock()
        self._answered = threading.Condition()
        self._answers: dict[int, Words | InkreelError] = {}
        self._why_ended = ""
        self._reader = threading.Thread(target=self._read_answers, daemon=True)
        self._reader.start()
        self._send(setup)

    def transcribe(self, audio: Audio) -> Words:
        number = next(self._numbers)
        self._send((number, audio))
        with self._answered:
            self._answered.wait_for(lambda: number in self._answers or self._why_ended)
            answer = self._answers.pop(number, ProviderError(self._why_ended))
        if isinstance(answer, InkreelError):
            raise answer
        return answer

    def stop(self) -> None:
        assert self._process.stdin
        self._process.kill()
        with suppress(OSError):
            self._process.stdin.close()
        self._reader.join()

    def _send(self, message: object) -> None:
        assert self._process.stdin
        # A broken or closed pipe means that the process has ended, which the reader reports.
        with self._sending, suppress(OSError, ValueError):
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()

    def _read_answers(self) -> None:
        assert self._process.stdout
        with self._process.stdout as answers, suppress(EOFError, pickle.UnpicklingError):
            while True:
                number, answer = pickle.load(answers)
                with self._answered:
                    self._answers[number] = answer
                    self._answered.notify_all()
        why_ended = self._describe_ending()
        with self._answered:
            self._why_ended = why_ended
            self._answered.notify_all()

    def _describe_ending(self) -> str:
        code = self._process.wait()
        with self._log as log:
            log.seek(0)
            last_line = log_tail(log.read(), lines=1)
        message = (
            f"Whisper's process ended unexpectedly, with exit code {code}. If memory ran out, "
            "close other programs or choose a smaller INKREEL_PROOF_MODEL."
        )
        return f"{message} It said: {last_line}" if last_line else message
