"""Units and currencies, and how a quantity of one is said."""

from typing import NamedTuple

from inkreel.narration.spoken.czech.agreement import gender_of
from inkreel.narration.spoken.czech.grammar import (
    DIRECT_CASES,
    Case,
    Gender,
    Inflection,
    adjective,
    noun,
)
from inkreel.narration.spoken.czech.numbers import (
    MAX_DIGITS,
    cardinal,
    counted_form,
    decimal,
    read_digits,
)


class Unit(NamedTuple):
    noun: str
    attribute: str = ""
    """An adjective that follows the noun and agrees with it: metr *čtvereční*."""
    tail: str = ""
    """Words that follow unchanged: stupeň *Celsia*."""


CURRENCIES = {
    "Kč": Unit("koruna"), "CZK": Unit("koruna"), "Kčs": Unit("koruna", "československý"),
    "€": Unit("euro"), "EUR": Unit("euro"), "$": Unit("dolar"), "USD": Unit("dolar"),
    "£": Unit("libra"), "GBP": Unit("libra"), "¥": Unit("jen"), "JPY": Unit("jen"),
    "CHF": Unit("frank"), "DM": Unit("marka"), "₽": Unit("rubl"), "zł": Unit("zlotý"),
    "PLN": Unit("zlotý"), "₿": Unit("bitcoin"), "BTC": Unit("bitcoin"), "zl.": Unit("zlatý"),
    "kr.": Unit("krejcar"), "hal.": Unit("haléř"),
}  # fmt: skip
MULTIPLIERS = {
    "tis.": Unit("tisíc"), "mil.": Unit("milion"), "mld.": Unit("miliarda"),
    "mld": Unit("miliarda"), "K": Unit("tisíc"), "k": Unit("tisíc"), "M": Unit("milion"),
}  # fmt: skip
_PLAIN = {
    "%": "procento", "‰": "promile", "°": "stupeň", "km": "kilometr", "m": "metr",
    "dm": "decimetr", "cm": "centimetr", "mm": "milimetr", "µm": "mikrometr", "μm": "mikrometr",
    "nm": "nanometr", "ha": "hektar", "t": "tuna", "kg": "kilogram", "dkg": "dekagram",
    "dag": "dekagram", "g": "gram", "mg": "miligram", "hl": "hektolitr", "l": "litr",
    "dl": "decilitr", "dcl": "decilitr", "cl": "centilitr", "ml": "mililitr", "h": "hodina",
    "hod": "hodina", "hod.": "hodina", "min": "minuta", "min.": "minuta", "s": "sekunda",
    "sek.": "sekunda", "ms": "milisekunda", "V": "volt", "kV": "kilovolt", "mA": "miliampér",
    "W": "watt", "kW": "kilowatt", "MW": "megawatt", "kWh": "kilowatthodina", "Hz": "hertz",
    "kHz": "kilohertz", "MHz": "megahertz", "GHz": "gigahertz", "dB": "decibel",
    "hPa": "hektopascal", "kPa": "kilopascal", "kcal": "kilokalorie", "kB": "kilobajt",
    "MB": "megabajt", "GB": "gigabajt", "TB": "terabajt", "ks": "kus", "ft": "stopa",
    "lb": "libra", "″": "palec",
}  # fmt: skip
UNITS = {symbol: Unit(word) for symbol, word in _PLAIN.items()} | CURRENCIES
UNITS |= {
    "°C": Unit("stupeň", tail="Celsia"),
    "° C": Unit("stupeň", tail="Celsia"),
    "°F": Unit("stupeň", tail="Fahrenheita"),
    "ot.": Unit("otáčka"),
}
for _length in ("km", "m", "dm", "cm", "mm"):
    for _powers, _attribute in (("2²", "čtvereční"), ("3³", "krychlový")):
        UNITS |= {_length + power: Unit(_PLAIN[_length], _attribute) for power in _powers}

# What follows a slash: km/h, Kč/kg.
PER = {
    "h": "za hodinu", "hod": "za hodinu", "hod.": "za hodinu", "min": "za minutu",
    "min.": "za minutu", "s": "za sekundu", "den": "za den", "týden": "za týden",
    "měsíc": "za měsíc", "rok": "za rok", "kg": "za kilogram", "l": "na litr", "ks": "za kus",
    "km": "na kilometr", "100 km": "na sto kilometrů", "m²": "za metr čtvereční",
    "os.": "za osobu", "noc": "za noc",
}  # fmt: skip
# The others add -ový: metr, metrový.
_ADJECTIVES = {
    "procento": "procentní", "stupeň": "stupňový", "palec": "palcový", "libra": "librový",
}  # fmt: skip


def unit_name(unit: Unit, case: Case, plural: bool = False) -> str:
    form = Inflection(gender_of(unit.noun), case, plural)
    attribute = adjective(unit.attribute, form) if unit.attribute else ""
    return " ".join(filter(None, [noun(unit.noun, form), attribute, unit.tail]))


def unit_adjective(unit: Unit) -> str:
    """Return what a unit gives a compound, as "kilometrový" does "pětikilometrový"."""
    return _ADJECTIVES.get(unit.noun, unit.noun.rstrip("aeo") + "ový")


def amount(digits: str, gender: Gender, case: Case) -> tuple[str, Inflection]:
    """Spell a number such as 2 or 2,5, and return with it the form of what it counts."""
    whole, _, fraction = digits.replace(".", ",").partition(",")
    if len(whole) > MAX_DIGITS:
        return read_digits(whole), Inflection(gender, Case.GENITIVE, plural=True)
    number = int(whole)
    if not fraction:
        case = case if number else Case.NOMINATIVE
        return cardinal(number, gender, case), counted_form(number, gender, case)
    if fraction == "5" and number:
        # "Jeden a půl" goes with every gender.
        whole_gender = Gender.MASCULINE if number == 1 and case in DIRECT_CASES else gender
        words = f"{cardinal(number, whole_gender, case)} a půl"
        if case not in DIRECT_CASES:
            return words, counted_form(number, gender, case)
        return words, Inflection(gender, Case.GENITIVE)
    return decimal(whole, fraction, gender), Inflection(gender, Case.GENITIVE)


def quantity(digits: str, unit: Unit, case: Case) -> str:
    """Spell a number and its unit in a case: "po deseti kilometrech"."""
    words, form = amount(digits, gender_of(unit.noun), case)
    return f"{words} {unit_name(unit, form.case, form.plural)}"
