"""Stemming. A keyword is a word as search compares it: lower case, without accents or ending.

Keywords are stored in the search index, so a change to what these return needs a migration.
"""

import unicodedata
from functools import lru_cache

from inkreel.text.czech_stems import czech_stem
from inkreel.text.english_forms import PLAIN_FORMS
from inkreel.text.words import WORD, strip_accents

_MAX_WORD_LENGTH = 64
_PREFIX_LENGTH = 5

_SNOWBALL = {
    "ca": "catalan",
    "da": "danish",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nb": "norwegian",
    "nl": "dutch",
    "no": "norwegian",
    "pl": "polish",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
    "tr": "turkish",
}

_FUNCTION_WORDS = {
    "en": """a about an and are as at be because been being but by can could d did do does for from
        had has have he her hers him his how i if in into is it its ll m me my of on or our re s
        she should so t than that the their them then there these they this those to us ve was we
        were what when where which while who whom whose why will with would you your""",
    "cs": """a aby ale ani az by bych byl byla byli bylo byly co do ho i ja jak jaka jake jaky jako
        je jeho jeji jejich jemu jen ji jim jsem jsi jsme jsou jste k kam kde kdo kdy kdyz ke koho
        komu ktera ktere ktery mi mu my na nebo o od on ona oni ono po pro proc s se si ta tak ten
        to ty u uz v ve vy z za ze""",
}


def keywords(text: str, language: str) -> list[str]:
    """Return a keyword for every word, in order."""
    return [_keyword(word, language) for word in _words(text)]


def query_keywords(query: str, language: str) -> list[str]:
    """Return the keywords of a query's words, less function words unless it has no others."""
    words = _words(query)
    function_words = _FUNCTION_WORDS.get(language, "").split()
    content_words = [word for word in words if _unaccented(word) not in function_words]
    return [_keyword(word, language) for word in content_words or words]


@lru_cache(maxsize=50_000)
def stem(word: str, language: str) -> str:
    """Return the stem of one word, written in any case: Prahou and PRAZE give the same."""
    return "".join(keywords(word, language))


def prefix_stem(word: str) -> str:
    """Return a word's first letters: a rough stem in any language, for counting topics.

    Scene cuts and titles are weighed with it, and `stem` would move them.
    """
    return word[:_PREFIX_LENGTH]


def _words(text: str) -> list[str]:
    words = WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return [word[:_MAX_WORD_LENGTH] for word in words]


@lru_cache(maxsize=100_000)
def _keyword(word: str, language: str) -> str:
    if language == "cs":
        return czech_stem(_unaccented(word))
    if language == "en":
        word = PLAIN_FORMS.get(word, word)
    if language in _SNOWBALL:
        import snowballstemmer

        # A stemmer keeps its word in itself, so threads cannot share one.
        word = snowballstemmer.stemmer(_SNOWBALL[language]).stemWord(word) or word
    return _unaccented(word)


def _unaccented(word: str) -> str:
    return strip_accents(word) or word
