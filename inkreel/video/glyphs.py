"""What the bundled font can draw. It would draw anything else as a box."""

import unicodedata
from functools import cache

from font_source_serif_pro import font_files_ttf
from PIL import ImageFont

_NO_CHARACTER = "\uffff"


def drawable(line: str) -> str:
    """Drop the marks and symbols that the font lacks. Lacking a letter, drop the whole line."""
    if lacks_letters(line):
        return ""
    characters = unicodedata.normalize("NFC", line)
    return "".join(c for c in characters if unicodedata.category(c) != "Cf" and _has_glyph(c))


def lacks_letters(text: str) -> bool:
    return any(c.isalpha() and not _has_glyph(c) for c in unicodedata.normalize("NFC", text))


@cache
def _has_glyph(character: str) -> bool:
    font = ImageFont.truetype(font_files_ttf["SourceSerifProSemibold"], 24)
    is_box = bytes(font.getmask(character)) == bytes(font.getmask(_NO_CHARACTER))
    return character.isspace() or not is_box
