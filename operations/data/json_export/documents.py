"""Reading and writing the JSON files, and their header of format, version and kind."""

import json
import re
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from inkreel import files
from inkreel.errors import InvalidInput

FORMAT = "inkreel"
VERSION = 2
"""Goes up with each release that changes `layout`. Files of earlier versions must still open."""

Document = dict[str, Any]


class TooNew(InvalidInput):
    """The file is sound, for all that is known, but written in a later format."""


def with_header(kind: str, body: Document) -> Document:
    return {"format": FORMAT, "version": VERSION, "kind": kind, **body}


def timestamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"


def write_document(path: Path, document: Document, mode: int = 0o666) -> bool:
    """Leave alone a file that is the same already, and say whether it was written."""
    content = (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode("utf-8")
    if path.is_file() and path.read_bytes() == content:
        return False
    files.write_bytes(path, content, mode)
    return True


def read_document(path: Path, *kinds: str) -> tuple[str, Document]:
    """Return the file's kind, and all that follows its header."""
    if not path.is_file():
        raise InvalidInput(f"{path} is a folder." if path.is_dir() else f"There is no file {path}.")
    document = _parsed(path)
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise InvalidInput(
            f"{path} is not a file of Inkreel's records. `inkreel export` writes those."
        )
    version, kind = document.pop("version", None), document.pop("kind", None)
    if type(version) is not int or version < 1:
        raise InvalidInput(f"{path} has {version!r} for its version, not a whole number from 1.")
    if version > VERSION:
        raise TooNew(
            f"{path} was written by a newer Inkreel (format {version}; this one knows up to "
            f"{VERSION}). Upgrade Inkreel. Nothing was changed."
        )
    if kind not in kinds:
        advice = " Give its folder to `inkreel sync`." if kind in ("published", "visitors") else ""
        raise InvalidInput(f"{path} is of the kind {kind!r}, not {' or '.join(kinds)}.{advice}")
    return kind, document


def _parsed(path: Path) -> Any:
    text = files.read_text(path)
    try:
        document = json.loads(text, object_pairs_hook=_refuse_duplicate_keys)
        json.dumps(document, ensure_ascii=False, allow_nan=False).encode("utf-8")
    except json.JSONDecodeError as error:
        if "\n<<<<<<< " in text:
            raise InvalidInput(f"{path} holds an unfinished git merge. Finish it first.") from None
        raise InvalidInput(
            f"{path} is not whole JSON (line {error.lineno}, column {error.colno}: {error.msg}). "
            "It may be only half copied, or wrongly edited."
        ) from None
    except UnicodeError:
        raise InvalidInput(f"{path} holds half of a character, which cannot be stored.") from None
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{path} cannot be read: {error}.") from None
    return document


def _refuse_duplicate_keys(pairs: list[tuple[str, Any]]) -> Document:
    if len(found := dict(pairs)) < len(pairs):
        name = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"one record has {name!r} twice")
    return found


_EPISODE_FOLDER = re.compile(r"(?:^|/)(?:media/)?studio((?:/[\w-]+){2}/chapters/[\w-]+)/?$", re.I)


def episode_folder(path: str) -> str | None:
    """Return None for a path that is not an episode's folder in some workspace."""
    found = _EPISODE_FOLDER.search(_with_slashes(path))
    return f"media/studio{found[1]}" if found else None


def asset_key(path: str) -> str | None:
    """Return the key of an asset that is named by its key or by its file."""
    found = re.search(r"(?:^|/)([0-9a-f]{32})(\.\w+)?$", _with_slashes(path))
    return found[1] if found else None


def _with_slashes(path: str) -> str:
    return re.sub(r"[\\/]+", "/", path)
