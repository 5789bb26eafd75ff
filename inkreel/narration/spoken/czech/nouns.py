"""What gender, case and number a Czech word may be in.

simplemma's dictionary gives a word's lemma, its dictionary form, and nothing else. The gender
follows from the lemma's ending and from which of its forms exist; the case from the word's ending.
"""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from inkreel.narration.spoken.czech.grammar import Case, Gender, Inflection, adjective

if TYPE_CHECKING:
    from simplemma.strategies import DictionaryLookupStrategy

# For each gender, the endings of the six cases in the singular and then in the plural. Slashes part
# the alternatives, and a dash stands for no ending.
_ENDINGS = {
    Gender.MASCULINE: "- u/a/e/ě u/i/ovi - u/e/ě/i/ovi em/ěm  "
    "y/i/e/ě/é/ové ů/í ům y/e/ě ech/ích/ách y/i/mi",
    Gender.ANIMATE: "a y ovi a/e/ě/u ovi ou  i/é/ové ů ům y ech/ích y",
    Gender.FEMININE: "a/e/ě/- y/e/ě/i e/ě/i u/i/- e/ě/i ou/í  "
    "y/e/ě/i -/í ám/ím/em y/e/ě/i ách/ích/ech ami/emi/ěmi/mi/ama",
    Gender.NEUTER: "o/e/ě/í/um a/e/ě/í u/i/í o/e/ě/í/um u/e/ě/i/í em/ěm/ím  "
    "a/e/ě/í -/í ům/ím a/e/ě/í ech/ích/ách y/i/ími",
}
_ENDING = re.compile(r"(?<=..)(?:ov[ié]|[aeěí]mi|ama|[eíá]ch|[eěůáí]m|mi|ou|[aeěiouyíůé])$")
_ADJECTIVE_ENDING = re.compile(r"(?:[ýí](?:ch|mi?)?|[éí](?:ho|mu)|ém?|á|ou)$")
# Most words in -í are adjectives. These are nouns: zvonění, století, náměstí, poschodí, výročí.
_NOUN_IN_I = re.compile(r"(?:[áeě]ní|[^aeií]tí|letí|[tž]ví|[dlžřbp]í|[oá]čí|mí)$")
_INFINITIVE = re.compile(r"(?:[aáeěiíýu]t|[áéíů][sz]t|[íoé]ct)$")
_FEMININE_LEMMA = re.compile(r"(?:.{3}ost|[eě]ň|[^z]ev|ď|ť)$")
# Where the dictionary has no lemma, or that of another word with the same spelling.
_LEMMAS = {
    "hodiny": "hodina", "meče": "meč", "meči": "meč", "hole": "hůl", "holi": "hůl", "set": "sto",
    "lidem": "člověk", "léty": "rok", "ženu": "žena", "páry": "pár", "pile": "pila",
}  # fmt: skip
_GENDERS = {
    Gender.MASCULINE: "den kůň člověk stupeň oheň host peníze rodiče tisíc",
    Gender.FEMININE: "paní noc věc dveře zeď smrt čtvrť část oběť myš moc sůl hůl klec obec",
    Gender.NEUTER: "dítě vejce srdce slunce pole moře nebe poledne odpoledne téma drama schéma",
}
_GENDER_OF = {lemma: gender for gender, lemmas in _GENDERS.items() for lemma in lemmas.split()}
_IRREGULAR = {
    "let": Inflection(Gender.NEUTER, Case.GENITIVE, plural=True),
    "léta": Inflection(Gender.NEUTER, Case.NOMINATIVE, plural=True),
    "přátel": Inflection(Gender.MASCULINE, Case.GENITIVE, plural=True),
    "obyvatel": Inflection(Gender.MASCULINE, Case.GENITIVE, plural=True),
    "tisíc": Inflection(Gender.MASCULINE, Case.GENITIVE, plural=True),
    "lidem": Inflection(Gender.MASCULINE, Case.DATIVE, plural=True),
    "očima": Inflection(Gender.NEUTER, Case.INSTRUMENTAL, plural=True),
}
# In the plural these decline as feminine nouns do.
_FEMININE_PLURALS = re.compile(r"dět(?:i|í|em|ech|mi)|oči|uši")
# Words that often follow a number without being what it counts.
_NOT_NOUNS = re.compile(
    r".{1,2}|ale|ani|asi|aby|bez|daleko|dnes|dolů|doma|domů|hluboko|jako?|jen|jeho|ještě|jich|"
    r"kde|kdy|když|kolem|krát|mezi|minus|nad|nato|nebo|než|nich|okolo|pak|plus|pod|podle|potom|"
    r"pro|proti|pře[ds]|při|ráno|tam|tady|také|teď|večer|včera|vysoko|zase|zítra|celkem"
)


@cache
def _dictionary() -> "DictionaryLookupStrategy":
    # Text without numbers and titles never waits for the dictionary to load.
    from simplemma.strategies import DictionaryLookupStrategy

    return DictionaryLookupStrategy()


def lemma_of(word: str) -> str | None:
    """Return a word's dictionary form, if the dictionary has the word."""
    return _LEMMAS.get(word) or _dictionary().get_lemma(word, "cs")


def is_verb(word: str) -> bool:
    lemma = lemma_of(word) or ""
    # "Květy" begins with its lemma, "květ", as no form of a verb does.
    is_noun = word.startswith(lemma) or lemma.endswith(("ost", "ást"))
    return bool(_INFINITIVE.search(lemma)) and not is_noun


def is_adjective(word: str) -> bool:
    if not _ADJECTIVE_ENDING.search(word):
        return False
    lemma = lemma_of(word)
    if lemma is None:
        return bool(re.search(r"(?:ý|ých|ými?|[^v]é|ého|ému|á|[nc]ích?|[nc]í)$", word))
    if lemma.endswith("í"):
        return lemma != "paní" and (not _NOUN_IN_I.search(lemma) or _has_form(lemma, lemma, "ího"))
    return lemma.endswith("ý") or lemma == "svůj"


def adjective_forms(word: str) -> list[Inflection]:
    """Return every form that an adjective's ending allows."""
    stem = _ADJECTIVE_ENDING.sub("", word)
    forms = [Inflection(g, c, plural) for g in Gender for plural in (False, True) for c in Case]
    return [f for f in forms if word in (adjective(f"{stem}ý", f), adjective(f"{stem}í", f))]


def is_known_noun(word: str) -> bool:
    """Say whether the dictionary declines a word, as it does no adverb."""
    lemma = lemma_of(word)
    if not lemma or not noun_forms(word):
        return False
    return any(_has_form(word, lemma, ending) for ending in ("em", "ů", "ou", "í", "y"))


@lru_cache(maxsize=4096)
def noun_forms(word: str) -> tuple[Inflection, ...]:
    """Return the forms that a lower-case word may be in as a noun, the likeliest first."""
    if word in _IRREGULAR:
        return (_IRREGULAR[word],)
    if word != "ok" and (_NOT_NOUNS.fullmatch(word) or is_verb(word)):
        return ()
    lemma = lemma_of(word)
    if _FEMININE_PLURALS.fullmatch(word):
        return tuple(form for form in _forms(word, None, Gender.FEMININE) if form.plural)
    genders = [_gender(word, lemma)] if lemma else _guessed_genders(word)
    if Gender.MASCULINE in genders:
        genders.append(Gender.ANIMATE)
    return tuple(form for gender in genders for form in _forms(word, lemma, gender))


def _guessed_genders(word: str) -> list[Gender]:
    if re.search(r"(?:[iy]j?e|ice|yně)$", word):
        return [Gender.FEMININE]
    # Without an ending, an unknown word is more likely an adverb than a genitive plural.
    if not _ENDING.search(word):
        return [Gender.MASCULINE]
    return [Gender.MASCULINE, Gender.FEMININE, Gender.NEUTER]


def _forms(word: str, lemma: str | None, gender: Gender) -> list[Inflection]:
    found = _ENDING.search(word)
    ending = found[0] if found else "-"
    # "Střech" and "problém" only look as if they had an ending.
    if lemma and word in (lemma[:-1], lemma) and word[-1] not in "aeěiouyí":
        ending = "um" if word.endswith("um") and gender is Gender.NEUTER else "-"
    forms = []
    for position, endings in enumerate(_ENDINGS[gender].split()):
        plural, case = divmod(position, len(Case))
        if ending in endings.split("/"):
            forms.append(Inflection(gender, Case(case), bool(plural)))
    return [form for form in forms if lemma is None or _fits_lemma(form, word, lemma)]


def _fits_lemma(form: Inflection, word: str, lemma: str) -> bool:
    """Rule out the forms that the ending allows only for other nouns of the gender."""
    if lemma.endswith("y"):
        return form.plural
    if form.case is Case.NOMINATIVE and not form.plural:
        return word == lemma
    if form.gender is Gender.FEMININE and lemma.endswith("a") and word.endswith(("e", "ě")):
        return word == "ruce" or (form.case in (Case.DATIVE, Case.LOCATIVE) and not form.plural)
    if form.gender is Gender.FEMININE and lemma.endswith(("e", "ě")) and word.endswith("i"):
        return word.endswith("mi") or (form.case is not Case.GENITIVE and not form.plural)
    if form.gender is Gender.NEUTER and lemma.endswith("o") and word.endswith(("e", "ě")):
        return form == Inflection(Gender.NEUTER, Case.LOCATIVE)
    if form.gender is Gender.ANIMATE and word.endswith(("y", "u")) and not form.plural:
        return lemma.endswith("a")
    if form.gender is Gender.FEMININE and not _ENDING.search(word):
        return (word == lemma) != form.plural
    return True


def _gender(word: str, lemma: str) -> Gender:
    if lemma in _GENDER_OF:
        return _GENDER_OF[lemma]
    if lemma.endswith(("o", "í", "ium", "eum", "trum", "bum", "iště")):
        return Gender.NEUTER
    if lemma.endswith(("e", "ě")) and _has_form(word, lemma, "ete", "ěte", "ata"):
        return Gender.NEUTER
    # Only masculine nouns have "hrdinů" and "soudcovi".
    if lemma.endswith("ista") or _has_form(word, lemma, "ů", "ovi"):
        return Gender.MASCULINE
    if lemma.endswith(("a", "e", "ě", "y")) or _FEMININE_LEMMA.search(lemma):
        return Gender.FEMININE
    return Gender.FEMININE if _has_form(word, lemma, "í") else Gender.MASCULINE


def _has_form(word: str, lemma: str, *endings: str) -> bool:
    """Say whether the dictionary has the lemma with one of these endings."""
    # An "e" before the last letter may drop out: pytel, pytlů.
    stems = {_ENDING.sub("", word), lemma.rstrip("aeěoí"), re.sub("e(?=.$)", "", lemma)}
    return any(lemma_of(stem + ending) == lemma for stem in stems for ending in endings)
