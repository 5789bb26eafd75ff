"""English numbers: years, dates, times, money and measures."""

import re

from num2words import num2words

from inkreel.prose.spoken.rules import Match, Rule, any_of, full_stop, rewrite, word_before

_LONGEST_NUMBER = 15
_WHOLE = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)"
_NUMBER = rf"{_WHOLE}(?:\.\d+)?"
_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_SHORT_MONTHS = {month[:3]: month for month in _MONTHS.split("|") if len(month) > 4}
_SHORT_MONTHS["Sept"] = "September"
_DAY = r"(3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b"
_CURRENCIES = {
    "£": ("pound", "pounds", "penny", "pence"),
    "$": ("dollar", "dollars", "cent", "cents"),
    "€": ("euro", "euros", "cent", "cents"),
}
_UNITS = {
    "%": "percent", "°": "degree{s}", "°C": "degree{s} Celsius", "°F": "degree{s} Fahrenheit",
    "km": "kilometre{s}", "cm": "centimetre{s}", "mm": "millimetre{s}", "kg": "kilogram{s}",
    "mph": "mile{s} an hour", "km/h": "kilometre{s} an hour", "lb": "pound{s}", "lbs": "pounds",
    "oz": "ounce{s}", "ft": "feet",
}  # fmt: skip
_FRACTIONS = {
    "½": "a half", "⅓": "a third", "⅔": "two thirds", "¼": "a quarter", "¾": "three quarters",
    "1/2": "a half", "1/3": "a third", "2/3": "two thirds", "1/4": "a quarter",
    "3/4": "three quarters",
}  # fmt: skip


def spell_out(text: str) -> str:
    return rewrite(text, _RULES)


def cardinal(number: int) -> str:
    return num2words(number).replace(",", "")


def ordinal(number: int) -> str:
    return num2words(number, to="ordinal").replace(",", "")


def _number(written: str) -> str:
    whole, _, decimals = written.replace(",", "").partition(".")
    is_code = len(whole) > _LONGEST_NUMBER or (len(whole) > 1 and whole[0] == "0")
    words = _digits(whole) if is_code else cardinal(int(whole))
    return f"{words} point {_digits(decimals)}" if decimals else words


def _digits(digits: str) -> str:
    return " ".join(cardinal(int(digit)) if int(digit) else "oh" for digit in digits)


def _in_pairs(digits: str) -> str:
    """Read three or four digits as a year or a door is read: two twenty-one."""
    return num2words(int(digits), to="year")


def _plain_number(found: Match) -> str:
    written = found[0]
    is_year = len(written) == 4 and written.isdecimal() and 1000 < int(written) < 2100
    is_door = word_before(found).lower() in ("room", "flight") and re.fullmatch(
        r"[1-9]\d{2,3}", written
    )
    words = _in_pairs(written) if is_year or is_door else _number(written)
    # Letters may touch the digits, as in MI5.
    before, after = found.string[: found.start()][-1:], found.string[found.end() :][:1]
    return " " * before.isalpha() + words + " " * after.isalpha()


def _money(found: Match) -> str:
    one, many, small_one, small_many = _CURRENCIES[found[1]]
    if scale := found[3]:
        scale = {"k": "thousand", "m": "million", "bn": "billion"}.get(scale, scale.strip())
        return f"{_number(found[2])} {scale} {many}"
    whole, _, change = found[2].partition(".")
    if len(change) not in (0, 2):
        return f"{_number(found[2])} {many}"
    # "A £5 note" is a five-pound note.
    is_adjective = word_before(found).lower() in ("a", "an")
    words = f"{_number(whole)} {one if whole == '1' or is_adjective else many}"
    if not int(change or 0):
        return words
    coins = f"{cardinal(int(change))} {small_one if change == '01' else small_many}"
    return coins if whole == "0" else f"{words} and {coins}"


def _time(found: Match) -> str:
    hour, minute, half = int(found["hour"]), int(found["minute"] or 0), found["half"]
    if minute:
        words = f"{cardinal(hour)} {'oh ' * (minute < 10)}{cardinal(minute)}"
    elif half or found.string.startswith(" o'clock", found.end()):
        words = cardinal(hour)
    else:
        words = cardinal(hour) + (" o'clock" if 0 < hour <= 12 else " hundred")
    return f"{words} {half.upper()}-M{full_stop(found)}" if half else words


def _decade(found: Match) -> str:
    words = _in_pairs(found[1]) if len(found[1]) == 4 else cardinal(int(found[1]))
    return re.sub("y$", "ie", words) + "s"


def _measure(found: Match) -> str:
    unit = _UNITS[found[2]].format(s="" if found[1] == "1" else "s")
    return f"{found[1]} {'foot' if (found[1], unit) == ('1', 'feet') else unit}"


_HALF_OF_DAY = r" ?(?P<half>[AaPp])(?:\. ?[Mm]\b\.?|[Mm]\b)"
_RULES: list[Rule] = [
    (rf"\b({any_of(_SHORT_MONTHS)})\.(?= \d)", lambda m: _SHORT_MONTHS[m[1]]),
    (rf"\b({_MONTHS}) {_DAY}(?![:,.]\d)", lambda m: f"{m[1]} the {ordinal(int(m[2]))}"),
    (
        rf"\b([Tt]he )?(?<![\d,.:]){_DAY} (?:of )?({_MONTHS})\b",
        lambda m: f"{m[1] or 'the '}{ordinal(int(m[2]))} of {m[3]}",
    ),
    (rf"([£$€]) ?({_NUMBER})( (?:thousand|million|billion)\b|(?:k|m|bn)\b)?", _money),
    (rf"\b(?P<hour>1[0-2]|0?\d)(?:[:.](?P<minute>[0-5]\d))?{_HALF_OF_DAY}", _time),
    (r"\b(?P<hour>2[0-4]|[01]?\d):(?P<minute>[0-5]\d)\b(?P<half>)", _time),
    (r"(?<!\w)'?([12]\d\d0|[1-9]0)'?[sS]\b", _decade),
    (
        r"\b(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?i:st|nd|rd|th)\b",
        lambda m: ordinal(int(m[1].replace(",", ""))),
    ),
    (r"(?<=\d)–(?=\d)|(?<=\b[12]\d{3})-(?=(?:[12]\d)?\d\d\b(?!-))", " to "),
    (
        r"(?<![\d-])(\d{3}-)?\d{3}-(?!\d000)\d{4}\b",
        lambda m: ", ".join(map(_digits, m[0].split("-"))),
    ),
    (r"(?<![\w-])[-−](?=\d)", "minus "),
    (rf"(?<!\d)({_NUMBER}[½⅓⅔¼¾]?) ?({any_of(_UNITS)})(?!\w)(?:\.(?= [a-z]))?", _measure),
    (
        rf"(\d ?)?((?<![\d/])(?:{any_of(_FRACTIONS)})|[½⅓⅔¼¾])(?![\d/])",
        lambda m: (f"{m[1].strip()} and " if m[1] else "") + _FRACTIONS[m[2]],
    ),
    (r"\b([1-9]\d\d)([A-Zabc])\b", lambda m: f"{_in_pairs(m[1])}-{m[2].upper()}"),
    (r"(?<=\d) ?[x×] ?(?=\d)", " by "),
    (r"(?<=\d) ?\+ ?(?=\d)", " plus "),
    (r"(?<=\d) ?= ?(?=\d)", " equals "),
    (r"(?<=\d):(?=\d)", " to "),
    (_NUMBER, _plain_number),
]
