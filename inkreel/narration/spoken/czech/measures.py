"""Numbers with units: money, measures, coordinates, and compounds such as "5km" and "10letý"."""

import re

from inkreel.narration.spoken.czech import agreement, nouns
from inkreel.narration.spoken.czech.grammar import Case, Inflection, adjective
from inkreel.narration.spoken.czech.numbers import cardinal, decimal, ordinal, prefix, read_digits
from inkreel.narration.spoken.czech.units import (
    CURRENCIES,
    MULTIPLIERS,
    PER,
    UNITS,
    Unit,
    amount,
    quantity,
    unit_adjective,
    unit_name,
)
from inkreel.narration.spoken.rules import Match, Rule, any_of, full_stop, text_after, word_after

_NUMBER = r"\d{1,15}(?:[,.]\d{1,15})?"
_START = r"(?<![\d,])(?<!\d\.)"
# "2 až 3 km" and "mezi 5 a 10 km" have one unit for both numbers.
_RANGE = rf"{_START}(?:(?P<first>{_NUMBER})(?P<link> (?:až|a|nebo|či) ))?(?P<number>{_NUMBER})"
_MULTIPLIER = r"(?P<multiplier>(?<=\d)[KkM](?!\w)|tis\.|mil\.|mld\b\.?|M(?= [€$£K]))"
_COMPASS = {
    "N": "severní šířky", "S": "jižní šířky", "E": "východní délky", "W": "západní délky",
    "s.š.": "severní šířky", "j.š.": "jižní šířky", "v.d.": "východní délky",
    "z.d.": "západní délky",
}  # fmt: skip
_DIRECTION = r"[NSEW]\b|[sj]\. ?š\.|[vz]\. ?d\."
# Units of time, in which "v" names an hour: "v osm hodin", but "v osmi kilometrech".
_CLOCK_UNITS = ("hodina",)
# After a space, "s" is "with" and "V" is "in" if a word follows that they could govern.
_ALSO_PREPOSITIONS = ("s", "V")


def _case(found: Match, unit: Unit) -> Case:
    if unit.noun in _CLOCK_UNITS and agreement.preposition(found) in ("v", "ve"):
        return Case.ACCUSATIVE
    return agreement.governed_case(found)


def _range(found: Match, unit: Unit) -> str:
    case = _case(found, unit)
    words = quantity(found["number"], unit, case)
    if not found["first"]:
        return words
    first, _ = amount(found["first"], agreement.gender_of(unit.noun), case)
    return f"{first}{found['link']}{words}"


def _multiplied(found: Match) -> str:
    # "Mil" is also the word for "miles": "Ušel 5 mil. Pak si sedl."
    if found["multiplier"] == "mil." and not found["unit"] and full_stop(found):
        is_miles = found["number"].isdecimal() and int(found["number"]) > 4
        if is_miles:
            return found[0]
    words = _range(found, MULTIPLIERS[found["multiplier"]])
    if found["unit"]:
        words += " " + unit_name(UNITS[found["unit"]], Case.GENITIVE, plural=True)
    return words + full_stop(found)


def _price(found: Match) -> str:
    case, unit = agreement.governed_case(found), CURRENCIES[found["unit"]]
    words = quantity(found["whole"], unit, case)
    cents = int(found["cents"])
    if cents and not int(found["whole"]):
        words = quantity(str(cents), Unit("haléř" if unit.noun == "koruna" else "cent"), case)
    elif cents:
        words += f" {cardinal(cents)}"
    return words + _per(found) + full_stop(found)


def _per(found: Match) -> str:
    return f" {PER[found['per']]}" if found["per"] else ""


def _measure(found: Match) -> str:
    symbol = found["unit"]
    if symbol in _ALSO_PREPOSITIONS and found["gap"] and _is_preposition(found):
        return found[0]
    unit = UNITS[symbol]
    if form := _form_as_adjective(found):
        whole, _, fraction = found["number"].replace(".", ",").partition(",")
        if (whole, fraction) == ("0", "5"):
            start = "půl"
        else:
            start = f"{decimal(whole, fraction)} " if fraction else prefix(int(whole))
        return start + adjective(unit_adjective(unit), form)
    return _range(found, unit) + _per(found) + full_stop(found)


def _is_preposition(found: Match) -> bool:
    word = word_after(found)
    if found["unit"] == "V":
        return bool(word) and word[0].isupper()
    forms = agreement.following_forms(found)
    is_instrumental = any(form.case is Case.INSTRUMENTAL for form in forms)
    return is_instrumental or word.isdecimal() or word in ("ním", "ní", "námi", "vámi", "sebou")


def _form_as_adjective(found: Match) -> Inflection | None:
    """Tell "5km běh", a run of five kilometres, from "5kg mouky", five kilograms of flour."""
    if found["gap"] or found["first"] or found["per"] or found["unit"] in CURRENCIES:
        return None
    words = re.match(r"(?: [^\W\d_]+){1,2}", text_after(found))
    heads = [word for word in words[0].split() if not nouns.is_adjective(word)] if words else []
    form = agreement.agreeing_form(found)
    if not form or not heads or not nouns.is_known_noun(heads[0]):
        return None
    governed = agreement.cases_after(agreement.preposition(found))
    if form.case in governed and form.case is not Case.GENITIVE:
        return form
    cases = {form.case for form in agreement.following_forms(found)}
    if Case.GENITIVE in cases and heads[0] != nouns.lemma_of(heads[0]):
        return None
    # "Vytáhl 9mm pistoli" has an object, and not one to whom something is given.
    forms = [form for form in agreement.following_forms(found) if not form.plural]
    return agreement.in_case(forms, (Case.NOMINATIVE, Case.ACCUSATIVE)) or form


def _compound(found: Match) -> str:
    number, word = int(found[1]), found[2]
    if word in ("tý", "tá", "té", "tého", "tému", "tém", "tým", "tou", "tých"):
        return ordinal(number, nouns.adjective_forms(word)[0]) if number <= 1000 else found[0]
    return prefix(number) + word


def _coordinate(found: Match) -> str:
    before = agreement.preposition(found)
    case = Case.LOCATIVE if before == "na" else agreement.governed_case(found)
    parts = zip(found.groups()[:3], ("stupeň", "minuta", "vteřina"), strict=True)
    words = [quantity(digits, Unit(word), case) for digits, word in parts if digits]
    if found[4]:
        words.append(_COMPASS[found[4].replace(" ", "")])
    return " ".join(words) + full_stop(found)


COORDINATE_RULES: list[Rule] = [
    # 50°05′14″ s. š., 49.2°N
    (
        rf"{_START}({_NUMBER}) ?°(?= ?(?:\d+(?:[,.]\d+)?['′]|{_DIRECTION}))"
        rf"(?: ?({_NUMBER})['′])?(?: ?({_NUMBER})(?:[\"″”“]|''))?(?: ?({_DIRECTION}))?",
        _coordinate,
    )
]
_UNIT_END = rf"(?:/(?P<per>{any_of(PER)}))?(?![^\W_])"
RULES: list[Rule] = [
    # $5M as 5M $, for the rules below
    (
        rf"([$£€¥₿]) ?({_NUMBER}(?:[KkM]\b| (?:tis|mil|mld)\.| milion\w*| miliard\w*| tisíc\w*)?)",
        r"\2 \1",
    ),
    # 2 mil. Kč, 20K
    (rf"{_RANGE} ?{_MULTIPLIER}(?: ?(?P<unit>{any_of(UNITS)})(?!\w))?", _multiplied),
    # 99,90 Kč
    (
        rf"{_START}(?P<whole>\d{{1,15}})[,.](?P<cents>\d\d) ?(?P<unit>{any_of(CURRENCIES)})"
        + _UNIT_END,
        _price,
    ),
    # po 10 km, 90 km/h, 5km běh
    (rf"{_RANGE}(?P<gap> ?)(?P<unit>{any_of(UNITS)}){_UNIT_END}", _measure),
    # pět tisíc Kč, několik km
    (
        r"\b((?:tisíc|milion|miliard|set|několik|pár|stovky|desítky)\w{0,3}) "
        rf"(km|kg|cm|%|{any_of(CURRENCIES)})(?!\w)",
        lambda m: f"{m[1]} {unit_name(UNITS[m[2]], Case.GENITIVE, plural=True)}{full_stop(m)}",
    ),
    # 10ti letý as 10letý
    (r"(?<=\d)-?ti (?=let[ýáéo])", ""),
    # do 10-ti let, where the ending only spells out the case
    (r"\b(\d{1,4})-?(?:ti|mi)\b", lambda m: cardinal(int(m[1]), case=Case.GENITIVE)),
    # 10letý, 3-hodinový, 20tého
    (
        r"(?<![\w,])(\d{1,6})-?(?:ti(?!s)-?)?"
        r"((?!krát)[a-záčďéěíňřšťúůýž]{1,20}(?:[ýáéí](?:ho|mu|ch|mi?)?|ou|letka|násob\w{1,3}))\b",
        _compound,
    ),
    # ráže .45
    (r"(?<= )\.(\d{2,3})\b", lambda m: read_digits(m[1])),
]
