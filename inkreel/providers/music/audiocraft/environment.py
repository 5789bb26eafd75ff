"""Building audiocraft's environment in the user's cache.

It pins torch 2.1, which cannot drive recent cards, so it is installed without its dependencies,
beside those that composing needs.
"""

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from inkreel.errors import Busy, ProviderError
from inkreel.files import temporary_folder, write_text
from inkreel.processes import Program

SETUP = "inkreel setup audiocraft"
SCRIPT = Path(__file__).with_name("script.py")

_TORCH = "torch>=2.7"
_LIBRARIES = (
    "av>=12",
    "einops",
    "flashy>=0.0.2",
    "julius",
    "librosa>=0.10",
    "num2words",
    "omegaconf>=2.3",
    "protobuf",
    "sentencepiece",
    "soundfile",
    "spacy>=3.7,<4",
    "torchmetrics",
    "transformers>=4.50,<5",
)
_AUDIOCRAFT = "audiocraft==1.3.0"
_READY = "ready"


def built_python() -> Path | None:
    """Return the environment's interpreter, if a build has finished."""
    return _python() if _python().is_file() and _READY in _stamps() else None


def build_environment(report: Callable[[str], None], torch_index: str | None = None) -> Path:
    """Return its interpreter. Run again, it goes on where it stopped, or repairs what broke.

    `torch_index` is where pip finds a torch built for CUDA, which on Windows is not its usual one.
    """
    _folder().parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(_folder().with_suffix(".lock"), timeout=0):
            _build(report, torch_index)
    except Timeout:
        raise Busy(f"Another `{SETUP}` is running. Wait for it to finish.") from None
    return _python()


def _build(report: Callable[[str], None], torch_index: str | None) -> None:
    stamps = _stamps() if _python().is_file() else {}
    if stamps.pop(_READY, None) and _import_failure():
        report("The environment no longer works, so it is built afresh.")
        stamps = {}
    if not stamps:
        shutil.rmtree(_folder(), ignore_errors=True)

    def step(label: str, *commands: Sequence[object]) -> None:
        # A hash, as an index's address may hold a password.
        stamp = hashlib.sha256(repr(commands).encode()).hexdigest()
        if stamps.get(label) == stamp:
            return
        report(f"{label}.")
        stamps.pop(label, None)
        _write_stamps(stamps)
        for command in commands:
            if failure := _failure_of(command):
                raise ProviderError(
                    f"{label} failed. Finished steps are kept: mend the cause and run `{SETUP}` "
                    f"again. The last lines were:\n{failure}"
                )
        stamps[label] = stamp
        _write_stamps(stamps)

    pip = (_python(), "-m", "pip", "--disable-pip-version-check", "--no-input")
    install = (*pip, "install", "--prefer-binary")
    torch = "Installing torch, which can be several gigabytes"
    step(f"Making an environment in {_folder()}", (sys.executable, "-m", "venv", _folder()))
    if torch_index:
        # pip would take a build for the CPU that is there already as good enough.
        removal = (*pip, "uninstall", "--yes", "torch")
        step(torch, removal, (*install, "--index-url", torch_index, _TORCH))
    elif torch not in stamps:
        step(torch, (*install, _TORCH))
    step(
        "Installing audiocraft and its libraries",
        (*install, *_LIBRARIES),
        (*install, "--no-deps", _AUDIOCRAFT),
    )
    report("Trying it.")
    if failure := _import_failure():
        raise ProviderError(
            f"audiocraft is installed, but does not import. Delete {_folder()} and run `{SETUP}` "
            "again, or choose the composer musicgen, which has the same models. "
            f"It said:\n{failure}"
        )
    _write_stamps(stamps | {_READY: _READY})


def _import_failure() -> str:
    with temporary_folder() as folder:
        request = Path(folder, "request.json")
        request.write_text("{}", "utf-8")
        return _failure_of((_python(), SCRIPT, request, Path(folder, "answer.json")))


def _failure_of(command: Sequence[object]) -> str:
    """Return a command's last lines if it fails. pip has timeouts of its own."""
    with Program(command) as program:
        while (code := program.exit_code(wait=0.5)) is None:
            pass
    return re.sub(r"://[^/@\s]+@", "://[secret]@", program.log_tail(8)) if code else ""


def _folder() -> Path:
    return user_cache_path("inkreel", appauthor=False) / "audiocraft"


def _python() -> Path:
    return _folder() / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _stamps() -> dict[str, str]:
    try:
        return json.loads((_folder() / "stamps.json").read_text("utf-8"))
    except (OSError, ValueError):
        return {}


def _write_stamps(stamps: dict[str, str]) -> None:
    write_text(_folder() / "stamps.json", json.dumps(stamps, indent=1))
