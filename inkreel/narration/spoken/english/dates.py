"""Dates, decades and eras."""

from inkreel.narration.spoken.english.context import follows, is_function_word, precedes
from inkreel.narration.spoken.english.numbers import END, START, ordinal, plural, read_in_pairs
from inkreel.narration.spoken.rules import Match, Rule, any_of, full_stop, word_after

_MONTHS = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
]  # fmt: skip
SHORT_MONTHS = {month[:3]: month for month in _MONTHS if month != "May"} | {"Sept": "September"}
SHORT_DAYS = {
    "Mon": "Monday", "Tue": "Tuesday", "Tues": "Tuesday", "Wed": "Wednesday", "Thu": "Thursday",
    "Thur": "Thursday", "Thurs": "Thursday", "Fri": "Friday", "Sat": "Saturday", "Sun": "Sunday",
}  # fmt: skip
_MONTH = any_of(_MONTHS + [month.upper() for month in _MONTHS])
_SHORT_MONTH = any_of([*SHORT_MONTHS, *map(str.upper, SHORT_MONTHS)])
_DAY = r"(3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b"
_DAYS = rf"{_DAY}(?:(?:[-–]| to ){_DAY})?"
_BEFORE_DATES = (
    "on|dated?|born|died|since|until|due|dob|(?:mon|tues|wednes|thurs|fri|satur|sun)day,?"
)
_TIMED = "cooldown|timer|delay|duration|mark|window|limit|cast|stun|buff|remaining|passed|interval"
_BEFORE_DECADES = r"the|my|your|his|her|our|their|early|mid-?|late|low|high|upper|roaring|\w+ies"


def _month_first(month: int, day: int) -> str:
    return f"{_MONTHS[month - 1]} the {ordinal(day)}"


def _day_first(found: Match, days: str, month: str) -> str:
    return f"{days} of {month}" if follows(found, "the") else f"the {days} of {month}"


def _days(first: str, last: str | None) -> str:
    return ordinal(int(first)) + (f" to the {ordinal(int(last))}" if last else "")


def _numeric_date(found: Match) -> str:
    """Read slashes and hyphens as America does, and dots as Europe does, if the numbers allow."""
    first, second, year = int(found["first"]), int(found["second"]), found["year"] or ""
    # 1.2.10 is a version, 3/14 a fraction, and 10-20-30 a combination.
    is_padded = len(found[0]) == len("01.02.03") and found["mark"] == "."
    is_plain = len(year) == 4 or (year and (found["mark"] == "/" or is_padded))
    if not is_plain and not follows(found, _BEFORE_DATES):
        return found[0]
    if not year and (found[0] == "9/11" or precedes(found, "of|an?|the|tank|power|speed|scale")):
        return found[0]
    if not (1 <= min(first, second) <= 12 and max(first, second) <= 31):
        return found[0]
    if first > 12 or (found["mark"] == "." and second <= 12):
        date = _day_first(found, ordinal(first), _MONTHS[second - 1])
    else:
        date = _month_first(first, second)
    return f"{date}, {read_in_pairs(year)}" if year else date


def _iso_date(found: Match) -> str:
    date = f"{_month_first(int(found['month']), int(found['day']))}, {read_in_pairs(found[1])}"
    return f"{date} at " if found["time"] else date


def _is_decade(found: Match) -> bool:
    """Tell "the 30s", "her 30s" and "80s music" from "30s", which is half a minute."""
    if len(found[1]) == 4 or "'" in found[0]:
        return True
    if precedes(found, _TIMED):
        return False
    if follows(found, rf"{_BEFORE_DECADES}|(?:\d0s|\w+ties)(?:,|,? and|,? or| to)"):
        return True
    noun = word_after(found)
    is_style = int(found[1]) >= 50 and noun.islower() and not is_function_word(noun)
    return is_style and not follows(found, r"for|in|after|within|lasts?|\w+:")


def _year_of_era(found: Match) -> str:
    era = "-".join(letter for letter in found["era"] if letter.isalpha())
    return f"{read_in_pairs(found['year'])} {era}{full_stop(found)}"


RULES: list[Rule] = [
    # Mon., Jan. 5; 3 Sept. 1939; 14-MAR-1998
    (
        rf"\b({any_of(SHORT_DAYS)})\.?,?(?= (?:\d\d? )?(?:{_SHORT_MONTH}|May)| \d\d?/\d)",
        lambda m: f"{SHORT_DAYS[m[1]]},",
    ),
    (rf"\b(\d\d?)-({_SHORT_MONTH}|May|MAY)-(?=\d)", r"\1 \2 "),
    (rf"\b({_SHORT_MONTH})\.?(?= '?\d)", lambda m: SHORT_MONTHS[m[1].title()]),
    (
        rf"(?:(?<=\d )|(?<=\d[snrt][tdh] ))({_SHORT_MONTH})\b\.?",
        lambda m: SHORT_MONTHS[m[1].title()] + full_stop(m),
    ),
    # 2024-03-09, 2024-03-09T10:30
    (
        rf"{START}([12]\d{{3}})([-/.])(?P<month>1[0-2]|0?[1-9])\2(?P<day>3[01]|[12]\d|0?[1-9])"
        rf"(?:(?P<time>T(?=\d))|{END})",
        _iso_date,
    ),
    # 03/14/1998, 14.03.98, on 3/14
    (
        rf"{START}(?<!\d-)(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)"
        rf"(?:(?P=mark)(?P<year>[12]\d{{3}}|\d\d)|(?<=/\d)|(?<=/\d\d)){END}(?!-\d\d?\b(?!/))",
        _numeric_date,
    ),
    # 5 May, the 5th of May, June 5-7
    (
        rf"{START}{_DAYS} (?:of )?({_MONTH})\b(?! (?:I|we|you|be)\b)",
        lambda m: _day_first(m, _days(m[1], m[2]), m[3]),
    ),
    (rf"\b({_MONTH}) {_DAYS}{END}", lambda m: f"{m[1]} the {_days(m[2], m[3])}"),
    (r"(?<=\d0s)[-–](?='?\d)", " to "),
    # The 1880s, the '80s, her 30s; class of '09
    (
        r"(?<![\w.,])'?([12]\d\d0|[1-9]0)'?[sS]\b(?!\.? ?\d+[d½])",
        lambda m: plural(read_in_pairs(m[1])) if _is_decade(m) else m[0],
    ),
    (r"(?<![\w'])['‘](\d\d)\b(?![',.:]?\d|')", lambda m: read_in_pairs(m[1])),
    # 44 B.C., AD 476
    (
        rf"{START}(?P<year>\d{{1,4}}) ?(?P<era>(?:AD|BCE?|CE)\b|A\. ?D\.|B\. ?C\.(?:E\.)?|C\.E\.)",
        _year_of_era,
    ),
    (rf"\b(?:AD|A\. ?D\.) (\d{{1,4}}){END}", lambda m: f"A-D {read_in_pairs(m[1])}"),
]
