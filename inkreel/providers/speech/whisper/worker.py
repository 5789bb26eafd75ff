"""Whisper's process. It answers `process.py`, and ends when its standard input closes."""

import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from inkreel.errors import InkreelError, InvalidInput, ProviderError
from inkreel.native_libraries import explain_load_failures
from inkreel.processes import take_stdin
from inkreel.providers.protocols import Audio
from inkreel.providers.speech.whisper.process import Setup, Words

if TYPE_CHECKING:
    from inkreel.providers.speech.whisper.model import WhisperModel


def main() -> None:
    # CTranslate2 imports torch if it can. This makes that an ImportError, which it expects.
    sys.modules["torch"] = None  # type: ignore[assignment]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy's threads would compete with the model's
    requests = os.fdopen(take_stdin(), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the answers
    sending = threading.Lock()

    setup: Setup = pickle.load(requests)
    pool = ThreadPoolExecutor(setup.threads)
    # This thread keeps reading, so that it sees the parent's end even while the model loads.
    loading = pool.submit(_load, setup)

    def answer(number: int, audio: Audio) -> None:
        result: Words | InkreelError
        try:
            result = loading.result().transcribe(audio, setup.language)
        except InvalidInput as error:
            result = error
        except InkreelError as error:
            result = ProviderError(str(error))
        except Exception as error:
            result = ProviderError(f"{setup.model} failed: {error}")
        with sending:
            pickle.dump((number, result), answers)
            answers.flush()

    try:
        while True:
            number, audio = pickle.load(requests)
            pool.submit(answer, number, audio)
    finally:
        os._exit(1)  # without waiting for the work under way


def _load(setup: Setup) -> "WhisperModel":
    with explain_load_failures():
        from inkreel.providers.speech.whisper.model import WhisperModel
    try:
        if setup.sources:
            from inkreel.providers.speech.whisper.conversion import convert_once

            convert_once(setup.sources, setup.converted_folder)
        model = WhisperModel(setup.converted_folder, setup.threads)
    except InkreelError:
        raise
    except Exception as error:
        raise ProviderError(
            f"{setup.model} cannot be loaded: {error!r}. Delete {setup.converted_folder} to have "
            "it set up again, or choose another INKREEL_PROOF_MODEL."
        ) from error
    if not model.knows(setup.language):
        raise InvalidInput(f"{setup.model} does not know the language {setup.language!r}.")
    return model


if __name__ == "__main__":
    main()
