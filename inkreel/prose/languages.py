"""Telling a book's language, and the few words that Inkreel itself puts into a book."""

import re
from collections import Counter
from typing import NamedTuple

from inkreel.errors import InvalidInput

_COMMON_WORDS = {
    "en": "the and of was he she it that his her with had you for not but they were is have at "
    "what there this from would said",
    "cs": "se na je že ze ale jak jako jsem byl byla bylo když kdyz už uz až az jeho její do za "
    "od pod tak jen ještě jeste který která není nebo řekl řekla v k si mi ho po jsme co pak",
    "sk": "sa na je že ale ako som bol bola bolo keď už až jeho jej do za od pod tak len ešte "
    "ktorý ktorá nie alebo povedal povedala v k si mi ho po sme čo",
    "pl": "się nie na że jest ale jak był była było już jego jej do za od pod tak tylko w z co",
    "de": "der die das und nicht ist ich sie er ein eine zu mit den dem auf war sich von aber",
    "fr": "le la les et des un une il elle que qui dans pas est du au pour était avec je de ne",
    "es": "el la los las y que de en un una por con no se su para era del pero como había",
    "it": "il la che di e un una non per con era del della gli si ma come nel le più aveva",
    "pt": "o os que de e um uma não para com era do da em se mas como ele ela seu sua",
    "nl": "de het een en van ik niet dat zij hij op met was zijn voor maar naar te er",
    "ru": "и в не на что он она как я с но его это было был",
}
_OWN_LETTERS = {"cs": "ěřů", "sk": "ľĺŕô", "pl": "łąęśżźń", "de": "ß", "es": "ñ¿¡", "pt": "ãõ"}
_NAMES = {
    "en": "eng english angličtina",
    "cs": "cz ces cze czech čeština česky",
    "sk": "slk slo slovak",
    "pl": "pol polish",
    "de": "deu ger german",
    "fr": "fra fre french",
    "es": "spa spanish",
    "it": "ita italian",
    "pt": "por portuguese",
    "nl": "nld dut dutch",
    "ru": "rus russian",
}
_SAMPLE_CHARACTERS = 60_000


class Terms(NamedTuple):
    chapter: str
    prologue: str
    contents: str
    cover: str
    title_page: str
    book: str


_TERMS = {
    "en": Terms("Chapter", "Prologue", "Contents", "Cover", "Title page", "Book"),
    "cs": Terms("Kapitola", "Prolog", "Obsah", "Obálka", "Titulní strana", "Kniha"),
    "sk": Terms("Kapitola", "Prológ", "Obsah", "Obálka", "Titulná strana", "Kniha"),
    "pl": Terms("Rozdział", "Prolog", "Spis treści", "Okładka", "Strona tytułowa", "Tom"),
    "de": Terms("Kapitel", "Prolog", "Inhalt", "Umschlag", "Titelseite", "Band"),
    "fr": Terms("Chapitre", "Prologue", "Sommaire", "Couverture", "Page de titre", "Tome"),
    "es": Terms("Capítulo", "Prólogo", "Índice", "Cubierta", "Portada", "Libro"),
    "it": Terms("Capitolo", "Prologo", "Indice", "Copertina", "Frontespizio", "Libro"),
}


class Guess(NamedTuple):
    code: str
    sure: bool


def terms_in(language: str) -> Terms:
    return _TERMS.get(language, _TERMS["en"])


def language_code(name: str) -> str:
    """Return the two letters for `cs-CZ`, `ces` or `Czech`; nothing if it is no language."""
    first = re.split(r"[-_,\s]", name.strip().casefold())[0]
    known = (code for code, names in _NAMES.items() if first in names.split())
    return next(known, first if re.fullmatch("[a-z]{2}", first) else "")


def chosen_language(name: str) -> str:
    if code := language_code(name):
        return code
    raise InvalidInput(f"{name!r} is no language code. Give --language two letters, as en or cs.")


def guess_language(text: str) -> Guess:
    middle = max(len(text) - _SAMPLE_CHARACTERS, 0) // 2
    sample = text[middle : middle + _SAMPLE_CHARACTERS].casefold()
    words = Counter(re.findall(r"[^\W\d_]+", sample))
    scores = {
        code: sum(words[word] for word in common.split())
        + sum(sample.count(letter) for letter in _OWN_LETTERS.get(code, ""))
        for code, common in _COMMON_WORDS.items()
    }
    best, second = sorted(scores, key=lambda code: -scores[code])[:2]
    likeliest = "cs" if re.search("[čšžýťďňřěů]", sample) else "en"
    # A stray "a" or "no" in a short text is too little to leave the two usual languages for.
    if not scores[best] or (best not in ("en", "cs") and scores[best] <= scores[likeliest] + 2):
        return Guess(likeliest, sure=False)
    clear = scores[best] >= max(1.2 * scores[second], scores[second] + 2)
    return Guess(best, sure=clear and scores[best] >= 0.1 * words.total())


_ENGLISH_NAMES = {
    "ca": "Catalan", "cs": "Czech", "da": "Danish", "de": "German", "en": "English",
    "es": "Spanish", "fi": "Finnish", "fr": "French", "hu": "Hungarian", "it": "Italian",
    "nb": "Norwegian", "nl": "Dutch", "no": "Norwegian", "pl": "Polish", "pt": "Portuguese",
    "ro": "Romanian", "ru": "Russian", "sk": "Slovak", "sl": "Slovene", "sv": "Swedish",
    "tr": "Turkish", "uk": "Ukrainian",
}  # fmt: skip


def language_name(code: str) -> str:
    return _ENGLISH_NAMES.get(code, f"the language with the ISO 639 code {code}")
