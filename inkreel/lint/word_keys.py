"""One key for all the forms of a word, so that a phrase is found however it is inflected.

The keys build on `inkreel.text.keywords`. English has lighter rules here, since search's stemmer
would find "impossibly" in "impossible".
"""

import re
import unicodedata
from functools import lru_cache

from inkreel.text.keywords import PLAIN_FORMS, keywords
from inkreel.text.words import respell

SOMEONE = "§"

_PRONOUNS = "i me my you your he him his she her we us our they them their one's someone somebody"
_ENGLISH = {
    **dict.fromkeys(_PRONOUNS.split(), SOMEONE),
    **dict.fromkeys(("am", "is", "are", "was", "were", "been", "m", "re", "s"), "be"),
    **dict.fromkeys(("has", "had", "ve", "d"), "have"),
    **dict.fromkeys(("does", "did", "done"), "do"),
    **dict.fromkeys(("could", "ca"), "can"),
    **dict.fromkeys(("would", "wo", "ll"), "will"),
    **{"an": "a", "rose": "rise", "bit": "bite", "grey": "gray"},
}
_CONTRACTION = re.compile(r"(.+?)(?:(n't|(?<=^can)not)|'(m|re|ve|d|ll|s))")
_NOT_OWNERS = {"it", "he", "she", "that", "there", "here", "what", "who", "let"}
_INFLECTION = re.compile(r"(?<=...)(?:ing|(?<!e)ed|(?<![su])s)$")
_SPELLINGS = {
    r"(?<=...)e$": "",
    r"(?<=..)y$": "i",
    r"(?<=..)(.)\1$": r"\1",
    r"(?<=...)our": "or",
    r"(?<=...)i[zc]": "is",
}
_CLITICS = """se si mu jí ji mi mě mně ho ti tě jim je nám nás vám vás jsem jsi jsme jste
jeho její jejich jejího jejím jejích můj moje mém mých"""
_CZECH_CLITICS = frozenset(_CLITICS.split())
_CZECH_SOMEONE = frozenset(("ní", "ni", "něm", "něj", "něho", "nich", "nimi", "ně", "námi"))
_CZECH_VERB_ENDING = re.compile(r"(?<=...)(?:oval|uj|nul|[aeiy]?l|n)$")


@lru_cache(maxsize=100_000)
def word_keys(word: str, language: str) -> tuple[str, ...]:
    """Return one key, two for a contraction, or none for a Czech clitic, which moves freely."""
    word = unicodedata.normalize("NFC", word).casefold()
    if language == "en":
        return _english(word)
    if language != "cs":
        return tuple(keywords(word, language))
    if word in _CZECH_CLITICS:
        return ()
    if word in _CZECH_SOMEONE:
        return (SOMEONE,)
    if word in ("ve", "ke", "ze"):
        return (word[0],)
    return tuple(_CZECH_VERB_ENDING.sub("", stem) for stem in keywords(word, language))


def _english(word: str) -> tuple[str, ...]:
    if word not in _ENGLISH and (parts := _CONTRACTION.fullmatch(word)):
        if parts[3] == "s" and parts[1] not in _NOT_OWNERS:
            return (SOMEONE,)
        return _english(parts[1]) + _english(parts[3] or "not")
    word = _ENGLISH.get(word, word)
    if word.endswith(("self", "selves")) and word not in ("self", "itself", "shelves"):
        return (f"{SOMEONE}self",)
    key = _INFLECTION.sub("", PLAIN_FORMS.get(word, word))
    return (respell(key, _SPELLINGS),)
