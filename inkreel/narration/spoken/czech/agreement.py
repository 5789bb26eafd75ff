"""The gender and case of a phrase, from the preposition before it and the noun after it."""

import re
from collections.abc import Sequence

from inkreel.narration.spoken.czech import nouns
from inkreel.narration.spoken.czech.grammar import Case, Gender, Inflection
from inkreel.narration.spoken.czech.numbers import counted_form
from inkreel.narration.spoken.rules import Match, text_after, text_before, word_before

# Prepositions by the cases that they take, the likeliest before a number first.
_PREPOSITIONS = {
    (Case.GENITIVE,): "bez beze během do kolem koncem kromě nedaleko okolo od ode počátkem poblíž "
    "podél podle dle pomocí u uprostřed včetně vedle z ze začátkem",
    (Case.DATIVE,): "díky k ke ku kvůli naproti oproti proti vůči",
    (Case.ACCUSATIVE,): "mimo pro přes skrz",
    (Case.LOCATIVE,): "při",
    (Case.LOCATIVE, Case.ACCUSATIVE): "po v ve",
    (Case.ACCUSATIVE, Case.LOCATIVE): "na o",
    (Case.INSTRUMENTAL,): "s se",
    (Case.INSTRUMENTAL, Case.ACCUSATIVE): "mezi před",
    (Case.ACCUSATIVE, Case.INSTRUMENTAL): "nad pod",
    (Case.ACCUSATIVE, Case.INSTRUMENTAL, Case.GENITIVE): "za",
}
_CASES = {word: cases for cases, words in _PREPOSITIONS.items() for word in words.split()}
# Without a preposition, the likeliest first. A later item of a list can be in any case.
_UNGOVERNED = (
    Case.NOMINATIVE, Case.ACCUSATIVE, Case.GENITIVE, Case.DATIVE, Case.INSTRUMENTAL, Case.LOCATIVE,
)  # fmt: skip
# Between a preposition and its number: "během asi 20", "po necelých 2", "mezi 5 a 10".
_IN_BETWEEN = (
    r"(?:asi|zhruba|přibližně|téměř|skoro|cirka|jen|až|minus|plus|(?:více|méně) než|"
    r"(?:necel|pouh|cel|dobr|dalš|posledn|prvn|všech|těch|sv)(?:[ýí]ch|[ýí]mi?|[éí])?|"
    r"[\d,.:]+(?: a| až| nebo| či)) "
)
ANY_PREPOSITION = "|".join(_CASES)
_PREPOSITION = re.compile(rf"\b({ANY_PREPOSITION}) (?:{_IN_BETWEEN}){{0,3}}$", re.IGNORECASE)
_EARLIER_WORD = re.compile(r"\b([^\W\d_]+) (?:\d+\. (?:a|až) )?$")
_END_OF_RANGE = re.compile(r" (?:až|nebo|či) (\d{1,9}) ")
# Between a number and its noun: "2 až 3 hodiny", "19. a 20. století", "od 6 do 12 let".
_NEXT_WORDS = re.compile(r"(?:(?:,| a| až| nebo| či| do) (?:\d+|[IVX]+)\.?)*((?: [^\W\d_]+){1,4})")
# After these a quantity is the subject: "zbývá jedna minuta", but "čekal jednu minutu".
_VERBS_OF_BEING = ("být", "zbýt", "zbývat", "chybět", "uplynout", "uběhnout", "zůstat", "přibýt")
# Short words may part a verb from its object: "dal jsem mu jen 1 Kč".
_VERB_BEFORE = re.compile(
    r"\b([^\W\d_]+) (?:(?:js[eimt]+|by|bych|si|m[iu]|ti|jí|jim|[nv]ám|jen|asi|ještě|pouze) )*$"
)
# These show that the subject is someone else, so that a quantity before them is an object.
_OWN_SUBJECT = re.compile(r" (?:jsem|jsi|jsme|jste|bych|si)\b")
# In "vrátil se 3 dny nato", "se" is the pronoun "himself" and not the preposition "with".
_SPANS = re.compile(r" (?:dny|týdny|měsíce|roky|kroky|metry|kilometry)\b")


def preposition(found: Match) -> str:
    """Return the preposition that governs a match, in lower case, or an empty string."""
    before = _PREPOSITION.search(text_before(found))
    return before[1].lower() if before else ""


def cases_after(word: str) -> tuple[Case, ...]:
    """Return the cases that a preposition takes, and none for another word."""
    return _CASES.get(word, ())


def governed_case(found: Match) -> Case:
    """Return the case of a quantity that has no noun to show it."""
    before = preposition(found)
    if before == "se" and not re.search(r"\bs[ei] .*\bse $", text_before(found)):
        before = ""
    if before:
        return _CASES[before][0]
    earlier = _VERB_BEFORE.search(text_before(found).lower())
    word = earlier[1] if earlier else ""
    if _OWN_SUBJECT.match(text_after(found)):
        return Case.ACCUSATIVE
    if word and nouns.is_verb(word) and nouns.lemma_of(word) not in _VERBS_OF_BEING:
        return Case.ACCUSATIVE
    return Case.NOMINATIVE


def following_forms(found: Match) -> list[Inflection]:
    """Return the forms that the next noun may be in, given the adjectives before it."""
    following = _NEXT_WORDS.match(re.sub('[„"]', "", text_after(found)))
    allowed: list[Inflection] = []
    for word in following[1].lower().split() if following else []:
        if not nouns.is_adjective(word):
            forms = nouns.noun_forms(word)
            return [form for form in forms if not allowed or form in allowed] or allowed
        allowed = nouns.adjective_forms(word)
    return allowed


def counting_form(found: Match, number: int) -> Inflection | None:
    """Return the gender and case of a cardinal, if the words after it are what it counts."""
    forms = following_forms(found)
    before = preposition(found)
    if before == "se" and _SPANS.match(text_after(found)):
        before = ""
    governed = cases_after(before)
    # Nothing contradicts a preposition, but "se" may be none.
    cases = governed if governed and before != "se" else (*governed, *_UNGOVERNED)
    if last := _END_OF_RANGE.match(text_after(found)):
        number = int(last[1])
        # A plural is not the subject of a singular verb: "měl jednu až dvě hodiny".
        if not before and word_before(found).endswith(("l", "la")):
            cases = (governed_case(found), *cases)
    # After thousands the noun may agree too: "o 5000 mužů" or "o 5000 mužích".
    alike = {number, 5} if number % 1000 == 0 else {number}
    for case in cases:
        for form in forms:
            if any(form == counted_form(count, form.gender, case) for count in alike):
                return Inflection(form.gender, case)
    return None


def agreeing_form(found: Match) -> Inflection | None:
    """Return the form for an adjective or an ordinal that agrees with the noun after it."""
    forms = following_forms(found)
    # "60. letech" and "50. narozeniny" are plural only because they cannot be singular.
    singular_first = sorted(forms, key=lambda form: form.plural)
    governed = cases_after(preposition(found))
    earlier = _EARLIER_WORD.search(text_before(found))
    if not governed and earlier and nouns.is_known_noun(earlier[1].lower()):
        # A noun after a noun is in the genitive: "polovina 18. století".
        governed = (Case.GENITIVE,)
    # After "na" and "o", a place is likelier than a direction.
    return in_case(singular_first, sorted(governed, key=lambda case: case != Case.LOCATIVE))


def in_case(forms: Sequence[Inflection], cases: Sequence[Case]) -> Inflection | None:
    """Return the first form in the first of the cases that has one, or else the first form."""
    for case in cases:
        for form in forms:
            if form.case is case:
                return form
    return forms[0] if forms else None


def gender_of(lemma: str) -> Gender:
    """Return the gender of a noun of the tables of units and abbreviations."""
    if lemma.endswith(("o", "í")) or lemma == "promile":
        return Gender.NEUTER
    return Gender.FEMININE if lemma.endswith(("a", "e")) else Gender.MASCULINE
