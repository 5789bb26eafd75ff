"""Real Whisper in its own process: apart from torch, and gone when its work is."""

import os
import subprocess
import sys

import numpy as np
import psutil
import pytest

from inkreel.assets import AssetStore
from inkreel.errors import InvalidInput, ProviderError
from inkreel.narration.proof.sound_checks import Interval, Sound
from inkreel.narration.proof.transcription import Transcriber
from inkreel.processes import is_running, kill_all
from inkreel.providers.protocols import Audio
from inkreel.providers.speech.whisper import WhisperRecogniser
from tests.support.stack import until

MODEL = "openai/whisper-tiny"
SILENCE = Audio(np.zeros(16_000, np.float32), 16_000)

# A parent that has loaded torch, as one that paints has.
LISTENING_PARENT = f"""
import sys, numpy, torch
from inkreel.providers.protocols import Audio
from inkreel.providers.speech.whisper import WhisperRecogniser

with WhisperRecogniser({MODEL!r}, "en") as recogniser:
    recogniser.transcribe(Audio(numpy.zeros(16_000, "float32"), 16_000))
    print("ctranslate2" in sys.modules, flush=True)
    input()
"""
NOTING_TORCH = """
import os
with open(os.environ["TORCH_LOADERS"], "a") as loaders:
    print(os.getpid(), file=loaders)
"""


def workers_of(parent):
    children = filter(is_running, parent.children(recursive=True))
    return [
        child for child in children if "inkreel.providers.speech.whisper.worker" in child.cmdline()
    ]


@pytest.fixture
def library(tmp_path, monkeypatch):
    """Return a function that puts a module before the installed ones, for child processes."""
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    return lambda name, code: (tmp_path / f"{name}.py").write_text(code, "utf-8")


def test_whisper_shares_no_process_with_torch_and_dies_with_its_parent(library, tmp_path):
    library("torch", NOTING_TORCH)
    # With an empty cache the model is repacked, for which CTranslate2 asks for torch.
    from huggingface_hub.constants import HF_HOME

    variables = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "HF_HOME": HF_HOME}
    with psutil.Popen(
        [sys.executable, "-c", LISTENING_PARENT],
        env=os.environ | variables | {"TORCH_LOADERS": str(tmp_path / "loaders")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as parent:
        assert parent.stdout.readline() == "False\n"
        workers = workers_of(parent)
        (loader,) = map(int, (tmp_path / "loaders").read_text().split())
        assert workers and loader not in [worker.pid for worker in workers]
        kill_all([psutil.Process(loader)])
    until(lambda: not any(map(is_running, workers)), "Whisper to end", 30)


def test_one_process_hears_everything_and_ends_with_the_recogniser():
    with WhisperRecogniser(MODEL, "en") as recogniser:
        assert not workers_of(psutil.Process())
        first = recogniser.transcribe(SILENCE)
        workers = workers_of(psutil.Process())
        assert recogniser.transcribe(SILENCE) == first
        assert workers and workers == workers_of(psutil.Process())
    assert not any(map(is_running, workers))
    with pytest.raises(ProviderError, match="stopped"):
        recogniser.transcribe(SILENCE)


def test_a_mistake_found_in_the_process_arrives_as_it_was_raised():
    with WhisperRecogniser(MODEL, "xx") as recogniser, pytest.raises(InvalidInput, match="'xx'"):
        recogniser.transcribe(SILENCE)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("import os; os.write(2, b'OMP: Error #15'); os._exit(3)", "code 3.* said: OMP: Error #15"),
        ("raise OSError('Could not find module cudnn.dll')", "cudnn.dll.*Visual C"),
    ],
)
def test_a_library_that_crashes_or_cannot_load_is_reported_in_words(library, fault, message):
    library("ctranslate2", fault)
    with WhisperRecogniser(MODEL, "en") as recogniser:
        for _ in range(2):
            with pytest.raises(ProviderError, match=message):
                recogniser.transcribe(SILENCE)


def test_cancelling_does_not_wait_for_a_window_under_way(library, tmp_path):
    library("ctranslate2", "import threading; threading.Event().wait()")
    workers = []

    def cancel_once_started():
        workers.extend(workers_of(psutil.Process()))
        if workers:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), WhisperRecogniser(MODEL, "en") as recogniser:
        transcriber = Transcriber(recogniser, AssetStore(tmp_path), cancel_once_started)
        transcriber.hear(Sound.of(SILENCE, []), [Interval(0, 1)])
    assert not any(map(is_running, workers))
