"""Reading the notes and guides that the owner may have saved in any editor."""

import logging
import re
from pathlib import Path

from inkreel.errors import InvalidInput, ManuscriptError
from inkreel.manuscripts.decoding import decode

logger = logging.getLogger("inkreel.files")


def read_typed(path: Path, language: str | None = None) -> str:
    if not (content := path.read_bytes()):
        return ""
    try:
        text, doubts = decode(content, path.name, encoding=None, language=language)
    except ManuscriptError as error:
        raise InvalidInput(f"{path} is not plain text. Save it as UTF-8 text.") from error
    if doubts:
        logger.warning(f"Warning: the accents in {path} may be misread. Save it as UTF-8.")
    return re.sub(r"\r\n?", "\n", text)
