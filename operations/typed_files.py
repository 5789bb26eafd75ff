"""Reading the notes and guides that the owner may have saved in any editor."""

from pathlib import Path

from inkreel.files import decode_text


def read_typed(path: Path, language: str | None = None) -> str:
    return decode_text(path.read_bytes(), str(path))
