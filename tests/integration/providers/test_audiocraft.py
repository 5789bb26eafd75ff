import json
import os
import shutil
import sys
import venv
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest
from filelock import FileLock

from inkreel.checks import Outcome
from inkreel.errors import Busy, ProviderError
from inkreel.processes import Program
from inkreel.providers.context import ProviderContext
from inkreel.providers.music.audiocraft import environment
from inkreel.providers.music.audiocraft.environment import build_environment
from inkreel.providers.protocols import MusicBrief
from inkreel.providers.registry import composer_for
from inkreel.settings import Settings

STAND_IN = Path(__file__).parents[2] / "support/services/audiocraft_stand_in"
BRIEF = MusicBrief("calm", 60, "Dm", 10, 0.8, seed=3)
SETUP = "inkreel setup audiocraft"


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(STAND_IN))
    monkeypatch.setenv("STAND_IN_NOTES", str(tmp_path / "notes.json"))
    monkeypatch.setenv("STAND_IN_CARD", "8")
    monkeypatch.setattr(environment, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return lambda: json.loads((tmp_path / "notes.json").read_text("utf-8"))


def composer_of(model="medium", *, warn=pytest.fail, pause=lambda _: None, **settings):
    settings = Settings(**{"audiocraft_python": sys.executable, **settings})
    return composer_for(f"audiocraft:{model}", ProviderContext(settings, warn=warn, pause=pause))


def failure(composer, prompt="calm"):
    with pytest.raises(ProviderError) as caught:
        composer.compose(replace(BRIEF, prompt=prompt))
    return str(caught.value)


def test_the_brief_arrives_as_data_and_stereo_comes_back(notes):
    prompt = 'tichá "hudba" & $(echo) %PATH% \\'
    audio = composer_of().compose(replace(BRIEF, prompt=prompt, seconds=41))

    assert (audio.rate, audio.samples.shape) == (32_000, (41 * 32_000, 2))
    assert np.abs(audio.samples).max() == 1
    assert notes() == {
        **{"name": "facebook/musicgen-medium", "device": "cuda", "pid": notes()["pid"]},
        **{"description": f"{prompt}, 60 bpm, in D minor", "temperature": 0.8, "top_p": 0.95},
    }


def test_the_seed_decides_the_take_and_the_cpu_is_mentioned_once(monkeypatch):
    monkeypatch.delenv("STAND_IN_CARD")
    warnings = []
    composer = composer_of("stereo-small", warn=warnings.append)
    first, again, other = (composer.compose(replace(BRIEF, seed=n)).samples for n in (3, 3, 4))

    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert not np.array_equal(*first.T)
    assert ["on the CPU" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(
    ("generation", "outcome"), [("8", Outcome.PASSED), ("12", Outcome.FAILED), ("", Outcome.FAILED)]
)
def test_the_checks_tell_whether_its_own_torch_drives_the_card(monkeypatch, generation, outcome):
    monkeypatch.setenv("STAND_IN_CARD", generation)
    imported, gpu = composer_of().checks()

    assert (imported.outcome, gpu.outcome) == (Outcome.PASSED, outcome)
    assert "1.3.0" in imported.detail


@pytest.mark.parametrize("python", [None, STAND_IN / "no-python"])
def test_a_missing_interpreter_names_the_command_that_builds_one(python):
    composer = composer_of(audiocraft_python=python)

    assert SETUP in (message := failure(composer))
    assert [(c.outcome, c.detail) for c in composer.checks()] == [(Outcome.FAILED, message)]


def test_a_file_that_is_no_interpreter_is_explained():
    assert "cannot be run" in failure(composer_of(audiocraft_python=STAND_IN / "torch.py"))


def test_an_import_error_is_quoted(tmp_path, monkeypatch):
    shutil.copy(STAND_IN / "torch.py", tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (check,) = composer_of().checks()

    assert check.outcome is Outcome.FAILED
    assert all(part in check.detail for part in ("No module named 'audiocraft'", SETUP))


def test_a_crash_is_reported_with_its_last_lines():
    message = failure(composer_of(), "crash")
    assert "exit code 139" in message
    assert message.endswith("Segmentation fault")


def test_a_full_card_suggests_a_smaller_model():
    assert "audiocraft:small" in failure(composer_of(), "vast")


def test_the_token_reaches_the_download_but_not_the_error():
    message = failure(composer_of("someone/private", hf_token="the-authors-token"))
    assert "with [secret]. Check the model's name" in message


def test_a_script_that_makes_no_progress_is_stopped():
    before = psutil.Process().children(recursive=True)
    assert "no progress for 0.7 seconds" in failure(composer_of(request_seconds=0.7), "hang")
    assert set(psutil.Process().children(recursive=True)) <= set(before)


def test_cancelling_ends_the_script(notes, tmp_path):
    def cancel_once_composing(_):
        if (tmp_path / "notes.json").exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        composer_of(pause=cancel_once_composing).compose(replace(BRIEF, prompt="hang"))
    assert not psutil.pid_exists(notes()["pid"])


@pytest.fixture
def pip(monkeypatch):
    """Takes the place of pip, in a real environment that sees the stand-in."""

    class Pip:
        def __init__(self):
            self.calls, self.fails_on = [], None

        def run(self, command):
            words = list(map(str, command))
            if words[1:3] == ["-m", "venv"]:
                venv.create(words[3], symlinks=sys.platform != "win32")
            elif words[1:3] == ["-m", "pip"]:
                self.calls.append(" ".join(words[3:]))
            else:
                return Program(command)
            complaint = "No route to https://jan:password@index.invalid/simple"
            ending = complaint if self.fails_on in words else 0
            return Program([sys.executable, "-c", f"raise SystemExit({ending!r})"])

    monkeypatch.setenv("PYTHONPATH", f"{STAND_IN}{os.pathsep}{Path(np.__file__).parents[1]}")
    monkeypatch.setattr(environment, "Program", (stand_in := Pip()).run)
    return stand_in


def test_a_failed_build_quotes_pip_and_goes_on_where_it_stopped(pip):
    composer, pip.fails_on = composer_of(audiocraft_python=None), "einops"
    with pytest.raises(ProviderError, match=r"No route to https://\[secret\]@index"):
        build_environment(print)
    assert SETUP in failure(composer)

    pip.fails_on = None
    assert build_environment(print).is_file()
    assert sum("torch>=2.7" in call for call in pip.calls) == 1
    assert pip.calls[-1].endswith("--no-deps audiocraft==1.3.0")
    assert composer.compose(BRIEF).seconds == 10


def test_a_finished_build_changes_only_for_a_new_torch_index_or_when_broken(pip, monkeypatch):
    build_environment(print)
    pip.calls.clear()
    build_environment(print, "https://index.invalid/cuda")
    build_environment(print)
    removal, installation = pip.calls
    assert removal.endswith("uninstall --yes torch")
    assert installation.endswith("--index-url https://index.invalid/cuda torch>=2.7")

    monkeypatch.setenv("PYTHONPATH", "")
    with pytest.raises(ProviderError, match=r"(?s)does not import.*No module named 'torch'"):
        build_environment(print)
    assert len(pip.calls) == 5
    assert environment.built_python() is None


def test_two_builds_do_not_run_at_once(tmp_path):
    with FileLock(tmp_path / "cache" / "audiocraft.lock"), pytest.raises(Busy):
        build_environment(print)
