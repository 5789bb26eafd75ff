"""The patterns that find words, accent folding, and tables of word forms."""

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


def parse_forms(table: str) -> dict[str, str]:
    """Read a table such as `go went gone|ox oxen` as a map from each form to its group's first."""
    groups = [group.split() for group in re.split(r"[|\n]", table)]
    return {form: group[0] for group in groups for form in group[1:]}


def respell(word: str, rules: dict[str, str]) -> str:
    """Replace what each pattern of `rules` matches, one pattern after another."""
    for pattern, replacement in rules.items():
        word = re.sub(pattern, replacement, word)
    return word
