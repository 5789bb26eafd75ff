"""What agrees with a name: titles, ranks, "sv." and regnal numbers. Also numbered headings."""

import re

from inkreel.narration.spoken.czech import agreement, nouns
from inkreel.narration.spoken.czech.grammar import Case, Gender, Inflection, adjective, noun
from inkreel.narration.spoken.czech.numbers import cardinal, ordinal
from inkreel.narration.spoken.rules import (
    ROMAN,
    Match,
    Rule,
    any_of,
    full_stop,
    number_value,
    text_after,
    text_before,
    word_after,
    word_before,
)

# For a man and for a woman.
_DOCTOR = ("doktor", "doktorka")
TITLES = {
    "p.": ("pan", "paní"), "pí.": ("paní", "paní"), "pí": ("paní", "paní"),
    "sl.": ("slečna", "slečna"), "dr.": _DOCTOR, "mudr.": _DOCTOR, "judr.": _DOCTOR,
    "phdr.": _DOCTOR, "rndr.": _DOCTOR, "mvdr.": _DOCTOR, "mddr.": _DOCTOR, "thdr.": _DOCTOR,
    "paeddr.": _DOCTOR, "pharmdr.": _DOCTOR, "ing.": ("inženýr", "inženýrka"),
    "mgr.": ("magistr", "magistra"), "mga.": ("magistr", "magistra"),
    "bc.": ("bakalář", "bakalářka"), "prof.": ("profesor", "profesorka"),
    "doc.": ("docent", "docentka"), "arch.": ("architekt", "architektka"),
    "mons.": ("monsignor", "monsignor"), "řed.": ("ředitel", "ředitelka"),
    "voj.": ("vojín", "vojínka"), "svob.": ("svobodník", "svobodnice"),
    "des.": ("desátník", "desátnice"), "čet.": ("četař", "četařka"), "rtn.": ("rotný", "rotný"),
    "rtm.": ("rotmistr", "rotmistryně"), "nrtm.": ("nadrotmistr", "nadrotmistryně"),
    "stržm.": ("strážmistr", "strážmistryně"), "nstržm.": ("nadstrážmistr", "nadstrážmistryně"),
    "prap.": ("praporčík", "praporčice"), "pprap.": ("podpraporčík", "podpraporčice"),
    "nprap.": ("nadpraporčík", "nadpraporčice"), "ppor.": ("podporučík", "podporučice"),
    "por.": ("poručík", "poručice"), "npor.": ("nadporučík", "nadporučice"),
    "kpt.": ("kapitán", "kapitánka"), "škpt.": ("štábní kapitán", "štábní kapitánka"),
    "mjr.": ("major", "majorka"), "pplk.": ("podplukovník", "podplukovnice"),
    "plk.": ("plukovník", "plukovnice"), "gen.": ("generál", "generálka"),
    "genmjr.": ("generálmajor", "generálmajorka"), "genpor.": ("generálporučík", "generálporučice"),
    "adm.": ("admirál", "admirálka"), "insp.": ("inspektor", "inspektorka"),
    "serž.": ("seržant", "seržantka"), "sgt.": ("seržant", "seržantka"),
}  # fmt: skip
# Also words that can end a sentence: "gene", "sheet", "of platoons", "pi".
ALSO_WORDS = ("gen.", "arch.", "čet.", "voj.", "pí.", "pí")
# The cases that a name's ending allows, the longest endings first. N is nominative, and so on.
_MEN = {
    "ovi": "DL", "ého": "AG", "ího": "AG", "ému": "D", "ímu": "D", "ém": "LN", "ým": "I",
    "ím": "IL", "em": "I", "ěm": "I", "ou": "I", "á": "", "é": "", "a": "NAG", "e": "AGN",
    "ě": "AG", "u": "ADL", "y": "GN", "i": "DLN", "": "N",
}  # fmt: skip
_WOMEN = {
    "ovi": "", "ou": "AI", "á": "N", "é": "GDL", "a": "N", "ie": "NG", "e": "DLNG", "ě": "DL",
    "u": "A", "y": "GN", "i": "ADL", "í": "INGDAL", "ý": "", "ho": "", "em": "", "ým": "",
    "": "NGDALI",
}  # fmt: skip
_CASE_LETTERS = "NGDALI"
# The beginnings of names that the dictionary lacks, or takes for a man's.
_WOMAN = re.compile(
    r"(?:Alžbět|Ane[žš][kc]|Ann|Barbo[rř]|Cecíli|Doro?t|Han|Hedvi[kc]|I[sz]abell?|Johan|Kateřin|"
    r"Klá[rř]|Kristýn|Luci|Ludmil|Mari|Markét|Te?rez[i]?|Viktori|Voršil|Zdislav|Žofi)"
    r"(?:[aeěiíuy]|ou)"
)
_RULER = re.compile(
    "Albrecht|Alexandr|Alfons|Alžbět|Amenhotep|Ann|Artuš|Bedřich|Benedikt|Boleslav|Bořivoj|"
    "Břetislav|Eduard|Ferdinand|Filip|Františ|Fridrich|Ivan|Jakub|Jan|Jindřich|Jiří|Josef|Kar[el]|"
    "Kateřin|Kliment|Konrád|Leopold|Le?v|Ludvík|Mari|Maxmilián|Mikuláš|Napoleon|Ot[aoty]|Pav[el]|"
    "Pet[rř]|Pi[aeou]|Přemysl|Rams|Richard|Rudolf|Řehoř|Soběslav|Spytihněv|Václav|Vilém|Vladislav|"
    "Vratislav"
)
_ROYAL_TITLE = re.compile(r"\b(?:král|císař|papež|car|kníž|vévod|sultán|faraon)\w* \w+ $", re.I)
_CAPITAL = "[A-ZÁČĎÉÍŇÓŘŠŤÚŽ]"
_NAME = rf"{_CAPITAL}[^\W\d_]{{1,30}}"
# After a ruler's number: "Veliký", "z Poděbrad", "Přemyslovec".
_EPITHET = re.compile(rf" {_NAME}(?:[ýá]|ého|ým|ému?|ovec|ovce)\b| z | Otakar")
_TITLE = rf"(?:(?i:{any_of(set(TITLES) - {'p.'})})|p\.)"
_DIVISIONS = (
    "kapitol(?:[aeuy]|ou)|kniha|část|díl|hlava|dějství|jednání|svazek|oddíl|scéna|epizoda|zpěv"
)
# The preposition of "s p. Dvořákem a dr. Malou" governs both people.
_EARLIER_IN_LIST = re.compile(
    rf"\b((?i:{agreement.ANY_PREPOSITION})) (?:\S+ ){{0,3}}{_NAME}(?: [IVX]+\.)?(?: a| i| nebo|,) $"
)


def _name_forms(name: str) -> list[Inflection]:
    """Return the forms that one word of a name may be in, a man's first."""
    name = name.title()
    forms = []
    for gender, endings in ((Gender.ANIMATE, _MEN), (Gender.FEMININE, _WOMEN)):
        letters = next(cases for ending, cases in endings.items() if name.endswith(ending))
        forms += [Inflection(gender, Case(_CASE_LETTERS.index(letter))) for letter in letters]
    lemma = (nouns.lemma_of(name) or "").title()
    if re.search("[^o]u$", name) and (lemma or _RULER.match(name)) and not lemma.endswith("a"):
        # Only a name in -a has an accusative in -u: "Svobodu", but "o Rudolfu".
        forms = [form for form in forms if form != Inflection(Gender.ANIMATE, Case.ACCUSATIVE)]
    # "Nováka" is a form of "Novák", but "Svoboda" is a name as it stands.
    is_declined = lemma != name if lemma else bool(re.search(r"(?:[áí]k|er|ann)a$", name))
    return sorted(forms, key=lambda form: (form.case is Case.NOMINATIVE) == is_declined)


def _person(found: Match, words: list[str], gender: Gender | None = None) -> Inflection:
    """Return the form on which all the words of a name, and its preposition, agree."""
    forms = _name_forms(words[0])
    for word in words[1:]:
        forms = [form for form in forms if form in _name_forms(word)] or forms
    if gender is None and re.search(r"(?:ov|[csš]k|[lnrh])ou$", words[-1]):
        gender = Gender.FEMININE
    elif gender is None and Gender.ANIMATE in {form.gender for form in forms}:
        gender = Gender.ANIMATE
    forms = [form for form in forms if form.gender is gender] or forms
    before = agreement.preposition(found)
    if not before and (earlier := _EARLIER_IN_LIST.search(text_before(found))):
        before = earlier[1].lower()
    cases = agreement.cases_after(before)
    if Case.INSTRUMENTAL in cases:
        # One goes to see a person, "za dr. Malou", more often than one is taken for her.
        cases = (Case.INSTRUMENTAL, *cases)
    if before == "se" and not found[0].lower().startswith(("s", "z", "š")):
        cases = ()
    # "Mgr. Dvořákové" after a verb is one to whom something is given or said.
    is_object = not before and agreement.governed_case(found) is Case.ACCUSATIVE
    if is_object and forms[0].case is not Case.NOMINATIVE:
        cases = (Case.ACCUSATIVE, Case.DATIVE)
    return agreement.in_case(forms, cases) or Inflection(Gender.ANIMATE)


def _first_name_gender(name: str) -> Gender:
    name = name.title()
    is_woman = _WOMAN.fullmatch(name) or (nouns.lemma_of(name) or name).endswith(("a", "ie"))
    if _RULER.match(name) and not _WOMAN.fullmatch(name):
        return Gender.ANIMATE
    return Gender.FEMININE if is_woman else Gender.ANIMATE


def _titles(found: Match) -> str:
    shorts = [short.lower() for short in re.findall(_TITLE, found[0])]
    name = re.match(rf"(?:{_CAPITAL}\. ?)*({_NAME}(?: {_NAME})?)", text_after(found))
    if not name or not all(short in TITLES for short in shorts):
        return found[0]
    words = name[1].split()
    if shorts[0] in ALSO_WORDS and len(shorts) == 1 and _ends_sentence(found, words[0]):
        return found[0]
    is_woman = shorts[0] in ("pí", "pí.", "sl.") or _WOMAN.fullmatch(words[0])
    form = _person(found, words, Gender.FEMININE if is_woman else None)
    pairs = [TITLES[short] for short in shorts]
    titles = [woman if form.gender is Gender.FEMININE else man for man, woman in pairs]
    if _is_addressed(found, words[-1]):
        return " ".join(map(_vocative, titles)) + " "
    return " ".join(_decline_title(title, form) for title in titles) + " "


def _ends_sentence(found: Match, next_word: str) -> bool:
    """Tell "vadný gen. Lékaři" from "gen. Pika"."""
    if found[0][0].isupper():
        return False
    lemma = nouns.lemma_of(next_word)
    is_common_word = lemma is not None and lemma.islower() and not nouns.is_known_noun(lemma)
    return is_common_word or nouns.is_adjective(word_before(found).lower())


def _decline_title(title: str, form: Inflection) -> str:
    *attributes, word = title.split()
    if word.endswith("yně"):
        # Declined as "poručice" is, but for the spelling of its ending.
        declined = re.sub("e$", "ě", noun(word[:-1] + "e", form))
    elif word.endswith(("ř", "tel")):
        declined = re.sub("a$", "e", re.sub("u$", "i", noun(word, form)))
    else:
        declined = noun(word, form)
    return " ".join([*(adjective(attribute, form) for attribute in attributes), declined])


def _is_addressed(found: Match, name: str) -> bool:
    """Say whether a man is spoken to, as in "Děkuji, p. Nováku"."""
    is_set_off = re.search(r"(?:^|[,.!?] |[„\"])$", text_before(found))
    return bool(is_set_off and re.search(r"(?:[áíeč]ku|[^ičřšžcj]e|[šřž]i)$", name))


def _vocative(title: str) -> str:
    for ending, vocative in {"k": "ku", "tr": "tře", "ř": "ři", "tel": "teli", "ý": "ý"}.items():
        if title.endswith(ending):
            return title.removesuffix(ending) + vocative
    return title if title[-1] in "aeěí" else title + "e"


def _before_occupation(found: Match) -> str:
    form = agreement.agreeing_form(found) or Inflection()
    return "paní " if form.gender is Gender.FEMININE else f"{noun('pan', form)} "


def _saint(found: Match) -> str:
    name = found["name"]
    # "Sv. Jiří" is left undeclined, most often in the name of a church or a statue.
    form = _person(found, [name], _first_name_gender(name))
    if name == "Jiří" and word_before(found) and agreement.governed_case(found) != Case.ACCUSATIVE:
        form = Inflection(Gender.ANIMATE, Case.GENITIVE)
    return f"{adjective('svatý', form)} {name}"


def _junior(found: Match) -> str:
    word = "mladší" if found[2] == "ml" else "starší"
    return f"{found[1]} {adjective(word, _person(found, [found[1]]))}{full_stop(found)}"


def _ruler(found: Match) -> str:
    words, numeral = found["name"].split(), found["numeral"]
    has_stop = found[0].endswith(".")
    has_royal_title = _ROYAL_TITLE.search(f"{text_before(found)}{words[0]} ")
    is_ruler = _RULER.match(words[-1].title()) or has_royal_title
    # A single letter may be an initial or a word: "Petr V. Novák", "Karel I jeho bratr".
    goes_on = has_stop and re.match(" [a-záčďéíňóřšťúž]|,", text_after(found))
    if len(numeral) == 1 and not (has_stop and (is_ruler or (goes_on and numeral == "I"))):
        return found[0]
    if len(numeral) == 1 and _is_before_surname(found):
        return found[0]
    # In "Ve XX. století" the numeral belongs to the next word.
    if agreement.cases_after(words[-1].lower()) or (goes_on and not is_ruler and _has_noun(found)):
        return found[0]
    if not is_ruler and not goes_on:
        return f"{found['name']} {_numbered_thing(found, words[-1], number_value(numeral))}"
    form = _person(found, words[-1:], _first_name_gender(words[-1]))
    stop = "" if _EPITHET.match(text_after(found)) else full_stop(found)
    return f"{found['name']} {ordinal(number_value(numeral), form)}{stop}"


def _is_before_surname(found: Match) -> bool:
    """Tell the initial in "Karel V. Rais" from the numeral in "Vládl Karel V. Pak zemřel"."""
    word = word_after(found)
    if not word.istitle() or _RULER.match(word) or _EPITHET.match(text_after(found)):
        return False
    return not (nouns.lemma_of(word) or word).islower()


def _has_noun(found: Match) -> bool:
    """Say whether a noun follows, which a numeral then goes with."""
    word = word_after(found)
    return nouns.is_known_noun(word) or nouns.is_adjective(word)


def _numbered_thing(found: Match, name: str, number: int) -> str:
    """Read "Apollo XIII" as a number, and an unknown "Aldric III." as a ruler."""
    if not found[0].endswith(".") or nouns.is_known_noun(name.lower()):
        return cardinal(number) + full_stop(found)
    return ordinal(number, _person(found, [name], _first_name_gender(name))) + full_stop(found)


def _division(found: Match) -> str:
    cases = agreement.cases_after(agreement.preposition(found))
    form = agreement.in_case(nouns.noun_forms(found[1].lower()), cases) or Inflection()
    return f"{found[1]} {ordinal(number_value(found[2]), form)}{full_stop(found)}"


TITLE_RULES: list[Rule] = [
    # s prof. Ing. Janem Křížem
    (rf"(?<![\w.])(?:{_TITLE}(?: |(?<=\.))){{1,5}}(?={_CAPITAL})", _titles),
    # p. doktor, pí učitelka
    (
        r"(?<![\w.])(?<![\d.] )(?:p\.|pí\.?) (?=(?:doktor|učitel|ředitel|profesor|inženýr|farář))",
        _before_occupation,
    ),
    # kostel sv. Anny
    (rf"\b[Ss]v\. ?(?P<name>{_NAME})", _saint),
    # Jan Novák ml.
    (rf"\b({_NAME}) (ml|st)\.", _junior),
]
NUMERAL_RULES: list[Rule] = [
    # Kapitola IV, Část 3: Návrat
    (rf"\b((?i:{_DIVISIONS})) (?![IV] \w)({ROMAN}|\d{{1,3}}(?=$|[.:]| [—–-]))\.?", _division),
    # za Karla IV., Apollo XIII
    (rf"\b(?P<name>(?:{_NAME} )?{_NAME}) (?=[IVX]+\b)(?P<numeral>{ROMAN})\.?", _ruler),
]
