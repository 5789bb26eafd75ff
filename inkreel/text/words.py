"""The patterns that find words, and accent folding."""

import re
import unicodedata

WORD = re.compile(r"[^\W_]+")
"""A run of letters and digits: "don't" is two."""
COMPOUND_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
"""A word as a reader counts it: "don't" and "well-lit" are one each."""

_ACCENT = re.compile("[\u0300-\u036f]")


def strip_accents(text: str, *, all_scripts: bool = False) -> str:
    """Return the text without accents, and with ligatures split. Case, ß, ł and ø stay.

    The accents are those of Latin, Greek and Cyrillic. `all_scripts` also drops the combining
    marks of other scripts, such as Hebrew's vowel points. Stored slugs were made with it, and
    stored keywords and claims' keys without, so neither result can change without a migration.
    """
    decomposed = unicodedata.normalize("NFKD", text)
    if all_scripts:
        return "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return _ACCENT.sub("", decomposed)
