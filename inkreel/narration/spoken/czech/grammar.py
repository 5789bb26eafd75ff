"""Cases and genders, and how adjectives and regular nouns decline."""

import re
from enum import Enum, IntEnum
from typing import NamedTuple


class Case(IntEnum):
    """In the order of every table of endings. The vocative is left to the one rule that uses it."""

    NOMINATIVE = 0
    GENITIVE = 1
    DATIVE = 2
    ACCUSATIVE = 3
    LOCATIVE = 4
    INSTRUMENTAL = 5


DIRECT_CASES = (Case.NOMINATIVE, Case.ACCUSATIVE)
"""Those of a subject and an object, in which most numerals have their plain form."""


class Gender(Enum):
    MASCULINE = "masculine"
    ANIMATE = "masculine, of a person or an animal"
    FEMININE = "feminine"
    NEUTER = "neuter"


class Inflection(NamedTuple):
    """What the words of one phrase agree in."""

    gender: Gender = Gender.MASCULINE
    case: Case = Case.NOMINATIVE
    plural: bool = False


# Six cases in the singular, then six in the plural. A dash stands for no ending.
_HARD_ADJECTIVE = {
    Gender.MASCULINE: "ý ého ému ý ém ým  é ých ým é ých ými",
    Gender.ANIMATE: "ý ého ému ého ém ým  í ých ým é ých ými",
    Gender.FEMININE: "á é é ou é ou  é ých ým é ých ými",
    Gender.NEUTER: "é ého ému é ém ým  á ých ým á ých ými",
}
_SOFT_ADJECTIVE = {
    Gender.MASCULINE: "í ího ímu í ím ím  í ích ím í ích ími",
    Gender.ANIMATE: "í ího ímu ího ím ím  í ích ím í ích ími",
    Gender.FEMININE: "í í í í í í  í ích ím í ích ími",
    Gender.NEUTER: "í ího ímu í ím ím  í ích ím í ích ími",
}
# By the last letter of the noun's dictionary form.
_NOUN = {
    "a": "a y ě u ě ou  y - ám y ách ami",
    "e": "e e i i i í  e í ím e ích emi",
    "o": "o a u o u em  a - ům a ech y",
    "í": "í í í í í ím  í í ím í ích ími",
}
_THING = "- u u - u em  y ů ům y ech y"
_SOFT_THING = "- e i - i em  e ů ům e ích i"
_PERSON = "- a u a u em  i ů ům y ech y"
# A stem and its endings.
_IRREGULAR_NOUNS = {
    "stupeň": ("stup", "eň ně ni eň ni něm  ně ňů ňům ně ních ni"),
    "palec": ("pal", "ec ce ci ec ci cem  ce ců cům ce cích ci"),
    "odstavec": ("odstav", "ec ce ci ec ci cem  ce ců cům ce cích ci"),
    "článek": ("člán", "ek ku ku ek ku kem  ky ků kům ky cích ky"),
    "svazek": ("svaz", "ek ku ku ek ku kem  ky ků kům ky cích ky"),
    "frank": ("fran", "k ku ku k ku kem  ky ků kům ky cích ky"),
    "libra": ("lib", "ra ry ře ru ře rou  ry er rám ry rách rami"),
    "marka": ("mar", "ka ky ce ku ce kou  ky ek kám ky kách kami"),
    "otáčka": ("otáč", "ka ky ce ku ce kou  ky ek kám ky kách kami"),
    "sto": ("s", "to ta tu to tu tem  ta et tům ta tech ty"),
    "tisíc": ("tisíc", "- e i - i em  e - ům e ích i"),
    "rok": ("ro", "k ku ku k ce kem  ky ků kům ky cích ky"),
    "pan": ("pan", _PERSON),
    "paní": ("pan", _SOFT_ADJECTIVE[Gender.FEMININE]),
    "promile": ("promile", "- - - - - -  - - - - - -"),
}
# The ending -ě changes the consonant before it: doktorka, o doktorce.
_SOFTENED = {"kě": "ce", "rě": "ře", "hě": "ze", "lě": "le", "sě": "se", "zě": "ze"}


def adjective(word: str, form: Inflection) -> str:
    """Decline an adjective or an ordinal, given as in a dictionary: "svatý", "třetí"."""
    endings = _SOFT_ADJECTIVE if word.endswith("í") else _HARD_ADJECTIVE
    return word[:-1] + _ending(endings[form.gender], form)


def noun(word: str, form: Inflection) -> str:
    """Decline a noun of the tables of units, titles and abbreviations."""
    if word in _IRREGULAR_NOUNS:
        stem, endings = _IRREGULAR_NOUNS[word]
    elif word.endswith("ý"):
        return adjective(word, form)
    elif word[-1] in _NOUN:
        stem, endings = word[:-1], _NOUN[word[-1]]
    elif form.gender is Gender.ANIMATE:
        stem, endings = word, _PERSON
    else:
        stem, endings = word, _SOFT_THING if word[-1] in "čřšž" else _THING
    return re.sub("[krhlsz]ě$", lambda end: _SOFTENED[end[0]], stem + _ending(endings, form))


def vocalised(preposition: str, numeral: str) -> str:
    """Give "v", "z" or "k" the vowel that it needs before some numerals: "ve dvou", "ze sta"."""
    clusters = ("dv", "tř", "čt", "s", "š") if preposition in "zZ" else ("dv", "tř", "čt", "st")
    return f"{preposition}e" if numeral.startswith(clusters) else preposition


def _ending(endings: str, form: Inflection) -> str:
    position = form.case + len(Case) if form.plural else form.case
    return endings.split()[position].strip("-")
