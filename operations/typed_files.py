"""Reading the notes and guides that the owner may have saved in any editor."""

import re
from pathlib import Path

from inkreel.bookstore.decoding import decode
from inkreel.errors import InvalidInput, ManuscriptError


def read_typed(path: Path, language: str | None = None) -> str:
    content = path.read_bytes()
    try:
        text = decode(content, path.name, encoding=None, language=language).text if content else ""
    except ManuscriptError as error:
        raise InvalidInput(f"{path} is not plain text. Save it as UTF-8 text.") from error
    return re.sub(r"\r\n?", "\n", text)
