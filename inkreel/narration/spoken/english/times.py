"""Times of day, by the clock or as soldiers say them, and timers and durations."""

import re

from inkreel.narration.spoken.english.context import (
    counts_things,
    follows,
    is_function_word,
    is_near,
    precedes,
)
from inkreel.narration.spoken.english.numbers import END, START, cardinal, read_count, read_number
from inkreel.narration.spoken.rules import Match, Rule, full_stop, word_after

TIMERS = (
    "timer|countdown|stopwatch|cooldown|duration|remaining|elapsed|respawn|lap|time left|limit|"
    "detonator|count(?:ed|ing) down"
)
_UNITS = {"d": "day", "h": "hour", "m": "minute", "s": "second"}
_HOUR, _MINUTE = r"(?P<hour>2[0-4]|[01]?\d)", r"(?P<minute>[0-5]\d)"
_HALF_OF_DAY = r"[AaPp](?:\. ?[Mm]\b\.?|[Mm]\b)"
_BEFORE_TIMES = "at|until|till|before|after|since|past"
_AFTER_TIMES = (
    "in the (?:morning|afternoon|evening)|at night|o'clock|sharp|train|bus|ferry|express|tonight|"
    "tomorrow|(?:this|that) (?:morning|afternoon|evening)|GMT|UTC|[ECMP][SD]T|local|[AP]-M"
)
_SCRIPTURE = (
    "Genesis|Exodus|Leviticus|Numbers|Deuteronomy|Samuel|Kings|Job|Psalms?|Proverbs|Ecclesiastes|"
    "Isaiah|Jeremiah|Ezekiel|Daniel|Matthew|Mark|Luke|John|Acts|Romans|Corinthians|Galatians|"
    "Ephesians|Philippians|Timothy|Hebrews|Peter|Revelations?"
)
_BEFORE_FACTORS = "(?:rose|fell|up|down|increased|multiplied|divided|multiply|divide)(?: it)? by"
_DURATION_PART = r"(\d{1,3}) ?(d|h|hrs?|m|mins?|s|secs?)"


def _minutes(minute: int) -> str:
    return cardinal(minute) if minute >= 10 else f"oh {cardinal(minute)}"


def _military(hour: int, minute: int) -> str:
    hours = _minutes(hour) if hour else "zero"
    return f"{hours} {_minutes(minute) if minute else 'hundred'}"


def _clock(found: Match) -> str:
    hour, minute = int(found["hour"]), int(found["minute"])
    if precedes(found, "hours|hrs|zulu"):
        return _military(hour, minute)
    if minute:
        return f"{cardinal(hour)} {_minutes(minute)}"
    if precedes(found, "o'clock|noon|midnight"):
        return cardinal(hour)
    if hour in (0, 24):
        return "midnight"
    return cardinal(hour) + (" o'clock" if hour <= 12 else " hundred")


def _with_half_of_day(found: Match) -> str:
    if found["half"] == "am" and precedes(found, "I"):
        return found[0]
    minute = int(found["minute"] or 0)
    time = cardinal(int(found["hour"])) + (f" {_minutes(minute)}" if minute else "")
    return f"{time} {found['half'][0].upper()}-M{full_stop(found)}"


def _duration(amounts: list[tuple[str, str]]) -> str:
    """Read pairs of an amount and the initial of its unit, and skip the noughts."""
    parts = [read_count(amount, _UNITS[initial]) for amount, initial in amounts if float(amount)]
    if len(parts) < 2:
        return parts[0] if parts else "zero"
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def _timer(found: Match) -> str:
    amounts = found[0].split(":")
    return _duration(list(zip(amounts, "dhms"[-len(amounts) :], strict=True)))


def _with_seconds(found: Match) -> str:
    hour, minute, *seconds = found[0].split(":")
    is_clock = (
        follows(found, rf"{_BEFORE_TIMES}|\[|time|timestamp")
        or precedes(found, rf"{_AFTER_TIMES}|[ap]\.?m|Z")
        or is_near(found, "clock|watch|timestamp")
    )
    if not is_clock or is_near(found, TIMERS) or int(hour) > 23 or len(seconds) > 1:
        return _timer(found)
    time = f"{cardinal(int(hour))} {_minutes(int(minute)) if int(minute) else 'hundred'}"
    return f"{time} and {_duration([(seconds[0], 's')])}" if float(seconds[0]) else time


def _two_parts(found: Match) -> str:
    """Tell a timer from a time of day. What is neither is left to be read as a ratio."""
    is_clock = follows(found, _BEFORE_TIMES) or precedes(found, _AFTER_TIMES)
    is_timer = is_near(found, TIMERS) or precedes(found, "left|to go|on the clock")
    is_result = follows(found, "(?:mile|marathon|race|finished|ran it) in")
    if "." in found[0] or is_result or (is_timer and not is_clock):
        return _timer(found)
    if is_near(found, "ratio|scale|odds|outnumbered|diluted") and not is_clock:
        return found[0]
    if int(found["hour"]) <= 24:
        return _clock(found)
    is_split = int(found["hour"]) + int(found["minute"]) == 100
    return found[0] if is_split else _timer(found)


def _dotted(found: Match) -> str:
    """Tell "at 7.30" from a decimal."""
    is_train = follows(found, "the") and precedes(found, r"(?:from|to) (?-i:[A-Z])\w+")
    if is_train or precedes(found, _AFTER_TIMES):
        return _clock(found)
    after = word_after(found)
    is_amount = counts_things(found) or precedes(found, "%|x|per|percent|million|billion|°")
    if is_amount or (0 < len(after) <= 3 and not is_function_word(after)):
        return found[0]  # a short word may be a unit
    is_round = int(found["minute"]) % 5 == 0 and found["hour"] != "0"
    is_likely = is_round and follows(found, "by|about|around|from|between|nearly|it was|it's|is it")
    if follows(found, _BEFORE_FACTORS):
        return found[0]
    in_range = is_round and follows(found, r"(?:\d\.\d\d|o'clock) (?:to|and)")
    return _clock(found) if follows(found, _BEFORE_TIMES) or is_likely or in_range else found[0]


def _four_digits(found: Match) -> str:
    is_announced = follows(found, f"{_BEFORE_TIMES}|by|is|was") or not found.start()
    is_time = found["zone"] or (is_announced and precedes(found, "hours|hrs|zulu|local"))
    # "At 2200" is no year, nor a count if no noun follows.
    is_bare = follows(found, "at") and int(found["hour"]) > 20 and not word_after(found).islower()
    if not (is_time or is_bare or found["hour"].startswith("0")):
        return found[0]
    zone = {"Z": " Zulu", "h": " hours", "hrs": " hours"}.get(found["zone"], "")
    return _military(int(found["hour"]), int(found["minute"])) + zone


def _verse(found: Match) -> str:
    return f"{found[1]} {read_number(found[2])}, {read_number(found[3])}"


RULES: list[Rule] = [
    # John 3:16-18
    (rf"\b({_SCRIPTURE}) (\d{{1,3}}:[1-9]\d?)[-–](?=\d)", r"\1 \2 to "),
    (rf"\b({_SCRIPTURE}) (\d{{1,3}}):([1-9]\d?)\b(?! ?{_HALF_OF_DAY})", _verse),
    # 9am-5pm, 12:30–1:15, 9-5 p.m., 0600-1400
    (rf"(\d ?{_HALF_OF_DAY}|\d:\d\d|\b0\d{{3}}) ?[-–] ?(?=\d)", r"\1 to "),
    (rf"(?<=\d)[-–](?=\d\d?(?::\d\d|(?:\.\d\d)? ?{_HALF_OF_DAY}))", " to "),
    # T-10 seconds
    (r"\bT[-−–](?=[\d:]+ (?:seconds?|minutes?|hours?|days?|and counting)\b)", "T minus "),
    # 00:04:59
    (rf"{START}\d{{1,3}}(?::[0-5]\d){{2,3}}(?:\.\d{{1,3}})?(?![\d:]\d|\d)", _with_seconds),
    # 9:05 p.m., 7am
    (
        rf"{START}(?P<hour>1[0-2]|0?\d)(?:[:.]?{_MINUTE})? ?(?P<half>{_HALF_OF_DAY})",
        _with_half_of_day,
    ),
    # 10:30, 3:59.4, 7.30, 0600
    (rf"{START}(?P<hour>\d\d?):{_MINUTE}(?:\.\d{{1,3}})?{END}", _two_parts),
    (rf"{START}{_HOUR}\.{_MINUTE}{END}", _dotted),
    (rf"{START}(?<![#-])(?P<hour>2[0-3]|[01]\d){_MINUTE}(?P<zone>Z|h|hrs)?{END}", _four_digits),
    (r"(?<=[a-z] )hrs\b(?:\.(?= [a-z]))?", "hours"),
    # 2h 30m, 1h15m20s
    (
        rf"{START}{_DURATION_PART}(?:,? ?{_DURATION_PART}){{1,3}}\b",
        lambda m: _duration([(n, unit[0]) for n, unit in re.findall(_DURATION_PART, m[0])]),
    ),
]
