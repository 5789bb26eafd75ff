"""API keys, passwords and sign-ins: left out of a backup, and kept through a restore."""

import io
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from dotenv.parser import Binding, parse_stream
from pydantic import SecretStr

from inkreel import files
from inkreel.settings import Settings, variable_name

SETTINGS_FILE = ".env"

# Sign-ins, Google's file for the OAuth client, and editors' copies of the settings.
_CREDENTIAL_FILES = ("youtube/*.json", "client_secret*.json", ".env?*", "..env*")
_PLAIN_SETTINGS = {
    variable_name(name)
    for name, field in Settings.model_fields.items()
    if SecretStr not in get_args(field.annotation)
}
_PASSWORD_IN_ADDRESS = re.compile(r"://([^/\s]*@|\S*\?)")  # or a key, in its query


def credential_files(home: Path) -> list[str]:
    found = (path for pattern in _CREDENTIAL_FILES for path in home.glob(pattern))
    names = {path.relative_to(home).as_posix() for path in found if path.is_file()}
    return sorted(name for name in names if not files.is_draft(name))


def settings_without_keys(home: Path) -> tuple[bytes, list[str]]:
    """Return the lines of `.env` that are known to be harmless, and the other settings' names.

    Anything else may hold a key: a comment, a damaged line, or a setting of another program.
    """
    lines = _read_lines(home)
    keys = _keys(lines)
    plain = (line for line in lines if _is_plain(line) and _name(line) not in keys)
    return _joined(plain), list(keys)


def keep_credentials(homes: list[Path], stage: Path) -> None:
    """Copy this machine's credentials into a backup being restored. The first of `homes` wins."""
    ours: dict[str, Binding] = {}
    for home in reversed(homes):
        ours |= _keys(_read_lines(home))
        for name in credential_files(home):
            files.write_bytes(stage / name, (home / name).read_bytes(), 0o600)
    lines = _read_lines(stage)
    theirs = {_name(line): line.value for line in lines}
    if newer := {name: line for name, line in ours.items() if theirs.get(name) != line.value}:
        others = (line for line in lines if _name(line) not in newer)
        files.write_bytes(stage / SETTINGS_FILE, _joined([*others, *newer.values()]), 0o600)


def what_to_enter_again(home: Path, left_out: Iterable[str]) -> list[str]:
    present = {_name(line) for line in _read_lines(home)} | set(os.environ)
    return [
        f"The backup does not hold {name}. {_remedy(name)}"
        for name in left_out
        if name not in present and not (home / name).exists()
    ]


def _remedy(name: str) -> str:
    if name.startswith("youtube/"):
        channel = Path(name).stem
        return f"Sign in with `inkreel youtube sign-in --channel {channel} --client FILE`."
    if name == "INKREEL_PASSWORD_HASH":
        return "Set the password with `inkreel password`."
    if name.isupper():
        return f"Enter it again in the workspace's {SETTINGS_FILE}."
    return "Copy it here if you need it."


def _read_lines(home: Path) -> list[Binding]:
    if not (path := home / SETTINGS_FILE).is_file():
        return []
    return list(parse_stream(io.StringIO(files.read_text(path))))


def _name(line: Binding) -> str:
    return (line.key or "").upper()


def _is_plain(line: Binding) -> bool:
    return _name(line) in _PLAIN_SETTINGS and not _PASSWORD_IN_ADDRESS.search(line.value or "")


def _keys(lines: list[Binding]) -> dict[str, Binding]:
    """Return the lines that may hold keys, by name, with plain settings that quote a key."""
    secrets = [line.value for line in lines if line.value and not _is_plain(line)]
    return {
        _name(line): line
        for line in lines
        if line.value
        and (not _is_plain(line) or any(len(s) > 7 and s in line.value for s in secrets))
    }


def _joined(lines: Iterable[Binding]) -> bytes:
    return "".join(f"{line.original.string.strip()}\n" for line in lines).encode("utf-8")
