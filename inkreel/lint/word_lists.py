"""The word lists that come with Inkreel."""

from collections.abc import Sequence
from functools import cache

from inkreel.lint.phrase_matcher import alternatives
from inkreel.machine import BUNDLE

_STYLE = BUNDLE / "media" / "arthur" / "style"


def shipped_phrases(language: str) -> list[str]:
    """Return the stock phrases, the most typical of machine prose first."""
    return [phrase for entry in _lines(language, "phrases.txt") for phrase in alternatives(entry)]


def filter_words(language: str) -> Sequence[str]:
    """Return one form of each verb, to show to a writer."""
    return tuple(forms[0] for forms in filter_forms(language))


def filter_forms(language: str) -> list[list[str]]:
    return [line.split() for line in _lines(language, "filter_words.txt")]


@cache
def _lines(language: str, name: str) -> tuple[str, ...]:
    path = _STYLE / language / name
    lines = path.read_text("utf-8").splitlines() if language.isalpha() and path.is_file() else []
    return tuple(line for line in lines if line.strip() and not line.startswith("#"))
