"""Amounts with units: lengths, weights, speeds, areas, feet and inches, and coordinates."""

import re

from inkreel.narration.spoken.english.context import (
    DIMENSIONS,
    follows,
    is_near,
    modifies_noun,
    precedes,
)
from inkreel.narration.spoken.english.numbers import (
    AMOUNT,
    NUMBER,
    START,
    as_adjective,
    read_count,
    read_number,
)
from inkreel.narration.spoken.english.times import TIMERS
from inkreel.narration.spoken.rules import Match, Rule, any_of, full_stop, word_after

# The ways to write a unit, and its name, where "{s}" marks the ending of the plural.
_BY_SYMBOLS = {
    "%": "percent", "‰": "per thousand", "° º deg": "degree{s}", "°C ºC": "degree{s} Celsius",
    "°F ºF": "degree{s} Fahrenheit", "°K": "degree{s} Kelvin",
    "km kms": "kilometre{s}", "m": "metre{s}", "cm": "centimetre{s}", "mm": "millimetre{s}",
    "µm μm": "micrometre{s}", "nm": "nanometre{s}", "mi": "mile{s}", "nmi": "nautical mile{s}",
    "yd yds": "yard{s}", "ft": "foot", "in": "inch", "ly": "light-year{s}", "ha": "hectare{s}",
    "kg kgs": "kilogram{s}", "g": "gram{s}", "mg": "milligram{s}", "µg μg mcg": "microgram{s}",
    "lb lbs": "pound{s}", "oz": "ounce{s}", "cwt": "hundredweight",
    "l L": "litre{s}", "ml mL": "millilitre{s}", "cl": "centilitre{s}", "dl dL": "decilitre{s}",
    "cc": "C-C", "gal": "gallon{s}", "qt": "quart{s}", "tsp": "teaspoon{s}",
    "tbsp Tbsp": "tablespoon{s}",
    "ms": "millisecond{s}", "ns": "nanosecond{s}", "s sec secs": "second{s}",
    "min mins": "minute{s}", "h hr hrs": "hour{s}", "d": "day{s}", "wk wks": "week{s}",
    "mo mos": "month{s}", "yr yrs": "year{s}", "y/o yo": "year{s} old",
    "mph MPH m.p.h": "mile{s} an hour",
    "km/h kph kmh KPH": "kilometre{s} an hour", "kn kts": "knot{s}",
    "mpg": "mile{s} a gallon", "rpm RPM": "R-P-M", "bpm BPM": "beat{s} a minute",
    "fps FPS": "F-P-S", "psi PSI": "P-S-I", "ppm": "part{s} per million",
    "kB KB kb": "kilobyte{s}", "MB": "megabyte{s}", "GB gb": "gigabyte{s}", "TB": "terabyte{s}",
    "PB": "petabyte{s}", "Mbps": "megabit{s} a second", "Gbps": "gigabit{s} a second",
    "Hz": "hertz", "kHz": "kilohertz", "MHz": "megahertz", "GHz": "gigahertz", "dB": "decibel{s}",
    "V": "volt{s}", "kV": "kilovolt{s}", "W": "watt{s}", "kW": "kilowatt{s}", "MW": "megawatt{s}",
    "GW": "gigawatt{s}", "kWh": "kilowatt-hour{s}", "mA": "milliamp{s}", "Ω": "ohm{s}",
    "mAh": "milliamp-hour{s}", "kJ": "kilojoule{s}", "kcal": "kilocalorie{s}",
    "kPa": "kilopascal{s}", "atm": "atmosphere{s}", "mSv": "millisievert{s}", "hp": "H-P",
    "gn gns": "guinea{s}", "ga": "gauge", "pt pts": "point{s}", "pcs": "piece{s}",
}  # fmt: skip
_UNITS = {symbol: name for symbols, name in _BY_SYMBOLS.items() for symbol in symbols.split()}
_IRREGULAR_PLURALS = {"foot": "feet", "inch": "inches"}
_POWERS = {"²": "square", "2": "square", "sq": "square", "³": "cubic", "3": "cubic", "cu": "cubic"}
_POWERS |= {"fl": "fluid"}
_PERIODS = "second|minute|hour|day|night|week|month|year|turn|round|level|tick|hit|kill|person|head"
_BEFORE_RATES = (
    r"\d+%?(?: \w+){0,2}|[HMSX]P|dollars?|pounds?|euros?|cents|percent|feet|miles|"
    r"\w*(?:metre|gram|litre|byte)s?"
)
COMPASS = {"N": "north", "S": "south", "E": "east", "W": "west"}
_ANGLE_PARTS = ("degree", "minute", "second")
_CALIBRES = ("9", "5.56", "7.62")
_SIZED_IN_MILLIMETRES = (
    "cannons?|guns?|rounds?|shells?|mortars?|grenades?|bullets?|ammo|NATO|film|lens(?:es)?|bolts?"
)
_FOOT_MARK, _INCH_MARK = "['′]", "(?:[\"”″]|'')"
_OPENING_QUOTE = re.compile(r"(?<![\w.,!?])['‘\"“]\w")
_MAX_QUOTATION_CHARACTERS = 400


def _unit_name(symbol: str, *, is_singular: bool) -> str:
    name = _UNITS[symbol]
    if is_singular:
        return name.format(s="")
    return _IRREGULAR_PLURALS.get(name, name.format(s="s"))


def _with_unit(found: Match, symbol: str, power: str = "") -> str:
    amount = found["amount"]
    words = read_number(amount)
    is_fraction = bool(re.fullmatch(r"\d+[/⁄]\d+|\D", amount))
    is_adjective = modifies_noun(found) or found.groupdict().get("gap") == "-"
    if symbol == "mm" and not precedes(found, f"{DIMENSIONS}|of|in|from"):
        is_adjective = is_adjective or amount in _CALIBRES or precedes(found, _SIZED_IN_MILLIMETRES)
    name = _unit_name(symbol, is_singular=amount == "1" or is_fraction or is_adjective)
    name = f"{power} {name}".strip()
    if is_fraction and is_adjective:
        return f"{as_adjective(words)} {name}"
    if is_fraction and symbol != "%":
        article = "an" if name.startswith(("i", "ou", "hour")) else "a"
        return f"half {article} {name}" if words == "a half" else f"{words} of {article} {name}"
    return f"{words} {name}"


def _is_timed(found: Match) -> bool:
    return follows(found, rf"(?:{TIMERS})(?: \w+)?") or precedes(found, f"{TIMERS}|ago")


def _is_unit(found: Match) -> bool:
    """Say whether a symbol that is also a word or a letter is a unit here."""
    symbol, gap = found["unit"], found["gap"]
    if symbol == "in":
        goes_on = found[0].endswith(".") and word_after(found).islower()
        if gap != " ":
            return not precedes(found, r"\d+|an?")  # "a 1-in-10 chance"
        return goes_on or precedes(found, "long|wide|tall|thick")
    if symbol == "s":
        # "100s of them", "1s and 0s", "a pair of 7s", "the 45s"
        is_plural = precedes(found, r"of (?:them|thousands|millions|people)|and \d+s")
        is_plural = is_plural or follows(found, r"pair of|two|three|four|all|\d+s and")
        return not is_plural and not re.fullmatch("10{2,}", found["amount"])
    if symbol == "d":
        return gap == "" and _is_timed(found)
    return True


def _measure(found: Match) -> str:
    if not _is_unit(found):
        return found[0]
    symbol = found["unit"]
    if symbol == "m" and not found["power"]:
        if precedes(found, "people|dollars|pounds|euros|views|copies|followers|years"):
            return f"{read_number(found['amount'])} million"
        symbol = "min" if _is_timed(found) else symbol
    if symbol == "g" and is_near(found, r"pull\w*|gravity|thrust|burn|accelerat\w+"):
        return f"{read_number(found['amount'])} G"
    power = _POWERS.get(found["prefix"] or found["power"], "")
    return _with_unit(found, symbol, power)


def _rate(found: Match) -> str:
    period = found["unit"]
    if (period == "s" or period not in _UNITS) and not follows(found, _BEFORE_RATES):
        return found[0]  # "night/day", "book/s"
    name = _unit_name(period, is_singular=True) if period in _UNITS else period
    return f" per {name} squared" if found["squared"] else f" per {name}"


def _height(found: Match) -> str:
    feet, inches = read_number(found["feet"]), read_number(found["inches"])
    if found["inches"] == "0":
        return f"{feet} foot{full_stop(found)}"
    if precedes(found, DIMENSIONS) and not follows(found, "an?"):
        unit = "inch" if found["inches"] == "1" else "inches"
        return f"{feet} {'foot' if found['feet'] == '1' else 'feet'} {inches} {unit}"
    return f"{feet} foot {inches}{full_stop(found)}"


def _marked_length(found: Match) -> str:
    """Tell the mark in `a 12" blade` from the quotation mark in `"Room 12" she read`."""
    start = max(0, found.start() - _MAX_QUOTATION_CHARACTERS)
    is_quoted = _OPENING_QUOTE.search(found.string, start, found.start() + 1)
    is_sure = found["mark"] in "′″" or precedes(found, f"{DIMENSIONS}|by")
    if is_sure or not is_quoted or (follows(found, "an?") and word_after(found)):
        return _with_unit(found, "ft" if found["mark"] in ("'", "′") else "in")
    return found[0]


def _coordinate(found: Match) -> str:
    amounts = zip(found.groups(), _ANGLE_PARTS, strict=False)
    parts = [read_count(amount, unit) for amount, unit in amounts if amount]
    if len(parts) == 1 and not found["compass"]:
        return found[0]
    return f"{', '.join(parts)} {COMPASS.get(found['compass'], '')}".strip()


RULES: list[Rule] = [
    # 51°30′N, 40.7° N
    (
        rf"{START}({NUMBER}) ?(?:[°º]|o(?= \d+'))"
        rf"(?: ?({NUMBER}){_FOOT_MARK}(?: ?({NUMBER}){_INCH_MARK})?)?"
        r"(?: ?(?P<compass>[NSEW])\b(?:\.(?=,| [a-z\d]))?)?",
        _coordinate,
    ),
    # W. 42nd Street
    (r"(?<![\w.])([NSEW])\.? (?=\d+(?:st|nd|rd|th)\b)", lambda m: f"{COMPASS[m[1]].title()} "),
    # 20° C, 70 degrees F
    (r"(?<=\d)(?: ?[°º] | degrees )([CF])\b", r"°\1"),
    (r"(\d\.\d|(?<![\w-])[-−]\d\d?)([CF])\b", r"\1°\2"),
    # 6'2", 5 ft. 11 in., 12", 30'
    (rf"{START}(?P<feet>\d\d?){_FOOT_MARK}[ -]?(?P<inches>{AMOUNT}){_INCH_MARK}", _height),
    (rf"{START}(?P<feet>\d){_FOOT_MARK}(?P<inches>1[01]|\d)\b", _height),
    (rf"{START}(?P<feet>\d\d?) ?ft\.?,? ?(?P<inches>{AMOUNT}) ?ins?\b\.?", _height),
    (rf"{START}(?P<feet>\d) ?ft\.? ?(?P<inches>1[01]|\d)\b", _height),
    (
        rf"{START}(?!\d{{4}})(?P<amount>{AMOUNT})(?P<mark>{_INCH_MARK}|{_FOOT_MARK})(?!\w)",
        _marked_length,
    ),
    # 12 st 4 lb
    (r"(?<=\d) ?st\b\.?(?= \d\d? ?lb)|(?<=\d) st\b", " stone"),
    # 3 m, 10-ft, 45 m², 2,000 sq. ft.
    (
        rf"{START}(?<![A-Za-z][A-Z]-)(?<!\b[A-Z]-)(?P<amount>{AMOUNT})(?P<gap>[ -]?)"
        rf"(?:(?P<prefix>sq|cu|fl)\.?[ -]?)?(?P<unit>{any_of(_UNITS)})"
        r"(?P<power>[²³]|(?<=m)[23])?(?![\w']|-[a-z]{1,2}\b|\.\w)(?:\.(?=[,;:)]| [a-z]))?",
        _measure,
    ),
    # 5 HP/s, $15/hr, 9.8 m/s², 5 mg/kg
    (
        rf"(?<=[\w%])/(?P<unit>{_PERIODS}|s|sec|min|hr?|wk|mo|yr|kg|lb|km|[md][lL])(?P<squared>²)?\b",
        _rate,
    ),
]
