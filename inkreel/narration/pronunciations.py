"""A series' own way of saying words: whole words are respelt for the voice, and for it alone."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache

from inkreel.errors import InvalidInput

Pronunciations = Mapping[str, str]
"""From the written form to the spoken one."""

ANY_ENDING = "*"
_MAX_ENDING_LETTERS = 5  # Novák-ovými
_MAX_CHARACTERS = 100
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))


def checked_entry(written: str, spoken: str) -> tuple[str, str]:
    """Return an entry as it is stored, or raise if it cannot be used."""
    written, spoken = normalise_form(written), normalise_form(spoken)
    stem, spoken = written.removesuffix(ANY_ENDING), spoken.removesuffix(ANY_ENDING)
    for form, name in ((stem, "written"), (spoken, "spoken")):
        if not any(map(str.isalnum, form)):
            raise InvalidInput(f"A pronunciation needs a {name} form with a letter or digit in it.")
        if len(form) > _MAX_CHARACTERS:
            raise InvalidInput(f"The {name} form is longer than {_MAX_CHARACTERS} characters.")
        if ANY_ENDING in form:
            raise InvalidInput("A * stands for any ending, so it can only close the written form.")
    return written, spoken


def normalise_form(form: str) -> str:
    return " ".join(_compose(form).replace("’", "'").split())


def pronounced(text: str, pronunciations: Pronunciations) -> str:
    """Return plain text as the voice is to read it."""
    if not (places := list(find_respelt(text, pronunciations))):
        return text
    text = _compose(text)
    for found, spoken in reversed(places):
        text = text[: found.start()] + spoken + text[found.end() :]
    return text


def respellings(text: str, pronunciations: Pronunciations) -> dict[str, str]:
    """Return each form in the text that the list changes, with what is said for it."""
    return {found[0]: spoken for found, spoken in find_respelt(text, pronunciations)}


def find_respelt(text: str, pronunciations: Pronunciations) -> Iterator[tuple[re.Match[str], str]]:
    if pronunciations:
        forms, pattern = _pattern(frozenset(pronunciations))
        for found in pattern.finditer(_compose(text)):
            index = found.lastindex or 1
            ending = found.string[found.end(index) : found.end()]
            yield found, pronunciations[forms[index - 1]] + ending.lower()


def _compose(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE))


@lru_cache(maxsize=32)
def _pattern(written: frozenset[str]) -> tuple[list[str], re.Pattern[str]]:
    # The most exact entry wins: one without a star, then the longest, then one with capitals.
    forms = sorted(written, key=lambda f: (f.endswith(ANY_ENDING), -len(f), f.islower(), f))
    # "Ilka's" has the word Ilka in it, but "don't" has no Don and "O'Neil" no Neil.
    before, after = r"(?<!\w)(?<!\w['’])", r"(?!\w)(?!['’](?!(?i:s|d|ll)\b)\w)"
    return forms, re.compile(f"{before}(?:{'|'.join(map(_form_pattern, forms))}){after}")


def _form_pattern(form: str) -> str:
    """Return a form's pattern. A small letter matches a capital too, but Will matches no will."""
    loose = {" ": r"[^\S\n]+", "'": "['’]"}
    letters = (
        f"(?i:{letter})" if letter.islower() else loose.get(letter, re.escape(letter))
        for letter in form.removesuffix(ANY_ENDING)
    )
    ending = rf"[^\W\d_]{{0,{_MAX_ENDING_LETTERS}}}" if form.endswith(ANY_ENDING) else ""
    return f"({''.join(letters)}){ending}"
