"""Set up `.venv` if need be, then run one of the `TASKS` in it: `python dev.py test`."""

import hashlib
import os
import platform
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON, TOO_NEW_PYTHON = (3, 11, 5), (3, 15)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
# torch can take gigabytes, so its tests skip without it, except in CI.
EXTRAS = "dev,gpu" if os.environ.get("CI") else "dev"
PYTEST = ["pytest", "--numprocesses=logical", "--maxprocesses=3", "--dist=worksteal"]
TASKS = {
    "setup": [],
    "demo": [["inkreel", "demo", "--out", "demo"]],
    "test": [PYTEST],
    "test-fast": [[*PYTEST, "tests/unit"]],
    "docs": [["python", "-m", "ui.references", "docs/reference"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
}


def run(*command: object) -> None:
    if failure := subprocess.run([str(part) for part in command], cwd=ROOT).returncode:
        sys.exit(failure)


def set_up() -> None:
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed-{EXTRAS}-{hashlib.sha256(recipe + bytes(ROOT)).hexdigest()[:16]}"
    if not stamp.exists():
        print("Setting up .venv. The first time, this takes a few minutes.", flush=True)
        run(sys.executable, "-m", "venv", VENV)
        pip = BIN / "python", "-m", "pip"
        run(*pip, "install", "-q", "-c", "constraints.txt", "-e", f".[{EXTRAS}]")
        for earlier in VENV.glob("installed-*"):
            earlier.unlink()
        stamp.touch()


def unsupported_python() -> str:
    """Say which Python to use, if this one cannot install the dependencies."""
    if not OLDEST_PYTHON <= sys.version_info[:3] < TOO_NEW_PYTHON:
        python = "py -3.14" if sys.platform == "win32" else "python3.14"
        return (
            f"Inkreel needs Python 3.11.5 to 3.14, and this is {platform.python_version()}. "
            f"Install 3.14 from python.org, and run `{python} dev.py {' '.join(sys.argv[1:])}`."
        )
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        return (
            "This Python is for Intel Macs, for which several of Inkreel's dependencies are not "
            "built. On Apple silicon, install Python 3.14 from python.org, and use that."
        )
    return ""


def main() -> None:
    if reason := unsupported_python():
        sys.exit(reason)
    if len(sys.argv) != 2 or sys.argv[1] not in TASKS:
        sys.exit(f"Usage: python dev.py {'|'.join(TASKS)}")
    set_up()
    for program, *arguments in TASKS[sys.argv[1]]:
        run(BIN / program, *arguments)


if __name__ == "__main__":
    main()
