"""Times of day, and timers."""

from inkreel.narration.spoken.czech import agreement, units
from inkreel.narration.spoken.czech.grammar import Case, Gender, Inflection, noun
from inkreel.narration.spoken.czech.numbers import cardinal, ordinal, read_digits
from inkreel.narration.spoken.rules import Match, Rule, any_of, full_stop

# After these a full hour is an ordinal: "po osmé hodině". "Po osmi hodinách" would be a duration.
_ORDINAL_AFTER = ("po", "před", "mezi", "kolem", "okolo", "k", "ke")
_HOUR = r"(?P<hour>2[0-4]|[01]?\d)"
_MINUTE = r"(?P<minute>[0-5]\d)(?!\d)"
_HOUR_WORD = r"(?: ?(?:hodin\b|hod\b\.?|h\b))?"
_OTHER_UNITS = any_of(set(units.UNITS) - {"h", "h.", "hod", "hod.", "s", "a"})


def _time_of_day(found: Match) -> str:
    hour, minute = int(found["hour"]), int(found["minute"])
    before = agreement.preposition(found)
    case = agreement.governed_case(found) if before else Case.NOMINATIVE
    if before in ("v", "ve"):
        case = Case.ACCUSATIVE
    if minute:
        # Only the genitive is commonly heard on both parts: "do sedmi třiceti".
        case = case if case in (Case.GENITIVE, Case.ACCUSATIVE) else Case.NOMINATIVE
        minutes = cardinal(minute, case=case) if minute >= 10 else read_digits(found["minute"])
        words = f"{cardinal(hour, Gender.FEMININE if hour else None, case)} {minutes}"
    elif before in _ORDINAL_AFTER and hour:
        form = Inflection(Gender.FEMININE, case)
        words = f"{ordinal(hour, form)} {noun('hodina', form)}"
    else:
        words = units.quantity(str(hour), units.UNITS["h"], case if hour else Case.NOMINATIVE)
    return words + full_stop(found)


def _timer(found: Match) -> str:
    if agreement.preposition(found) in ("v", "ve"):
        hour = cardinal(int(found[1]), Gender.FEMININE)
        return f"{hour} {read_digits(found[2])} {read_digits(found[3])}"
    case = agreement.governed_case(found)
    parts = [
        units.quantity(str(int(digits)), units.UNITS[unit], case)
        for digits, unit in zip(found.groups(), ("h", "min", "s"), strict=True)
        if int(digits)
    ]
    return " ".join(parts) or "nula nula nula"


RULES: list[Rule] = [
    # 00:04:59
    (r"(?<![\d:])(\d{1,3}):([0-5]\d):([0-5]\d)(?!\d)", _timer),
    # 7:30, 20.15 hod., but not the price 7.30 Kč
    (
        rf"(?<![\d.,$£€¥])\b{_HOUR}(?::|\.(?!\d\d ?(?:{_OTHER_UNITS})(?!\w))){_MINUTE}{_HOUR_WORD}",
        _time_of_day,
    ),
]
