"""Words of predicates and values, freed of case, accents and British or American spelling."""

import re
from collections import defaultdict
from functools import lru_cache

from inkreel.text.keywords import stem
from inkreel.text.words import WORD, respell, strip_accents

# British to American: colour, centre, realise, travelled.
_SPELLINGS = {
    r"(?<=\w{3})our(?=(?:s|ed|ing|ite|ites|y|er|hood)?$)": "or",
    r"(?<=\w[^aeiou][aeiou]t|cent|alib|somb)re(?=s?$)|(?<=met|lit|sab|fib)re(?=s?$)": "er",
    r"(?<=\w{3})([iy])s(?=e[ds]?$|ing$|ation)": r"\1z",
    r"(?<=\w{3}e)ll(?=e[dr]s?$|ing$)": "l",
    r"^grey": "gray",
    r"^blonde": "blond",
    r"^moustache": "mustache",
    r"^jewellery": "jewelry",
    r"^aluminium": "aluminum",
    r"^plough": "plow",
    r"(?<=^defen|^offen|^licen)ce": "se",
}


@lru_cache(maxsize=50_000)
def fold_text(text: str) -> str:
    """Return the text in lower case, without accents or emphasis, and with plain apostrophes."""
    return strip_accents(text.casefold()).replace("’", "'").replace("*", "")


def words(text: str) -> list[str]:
    return WORD.findall(re.sub(r"'s\b", "", fold_text(text)))


@lru_cache(maxsize=50_000)
def american_spelling(word: str) -> str:
    return respell(word, _SPELLINGS)


@lru_cache(maxsize=50_000)
def value_stem(word: str, language: str) -> str:
    """Return the stem of one of `words`, the same for its British, American and spoken forms."""
    if language == "cs":  # the colloquial and dual endings: zelenej, zelenýma
        word = re.sub(r"(?<=...)(?:[yi]ma|ej)$", "y", word)
    return stem(american_spelling(word) if language == "en" else word, language)


class Synonyms:
    """Words that mean alike. A table has a line a family: `name: English words / Czech words`."""

    def __init__(self, table: str) -> None:
        self._written: dict[str, set[str]] = defaultdict(set)
        self._stemmed: dict[tuple[str, str], set[str]] = defaultdict(set)
        for line in re.split(r"\n(?! )|;", table.strip()):
            family, _, members = line.strip().partition(":")
            english, _, czech = members.partition("/")
            for language, listed in (("en", f"{family} {english}"), ("cs", czech)):
                for word in words(listed):
                    self._written[word].add(family)
                    self._stemmed[language, value_stem(word, language)].add(family)

    def of(self, word: str, language: str) -> frozenset[str]:
        found = self._written.get(word) or self._stemmed.get((language, value_stem(word, language)))
        return frozenset(found or ())

    def among(self, text: str, language: str) -> frozenset[str]:
        return frozenset(family for word in words(text) for family in self.of(word, language))
