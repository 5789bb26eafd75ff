"""Numbers that name rather than count: phones, rooms, addresses, versions and calibres."""

import re

from inkreel.narration.spoken.english.context import DIMENSIONS, counts_things, follows, precedes
from inkreel.narration.spoken.english.numbers import (
    END,
    START,
    cardinal,
    plural,
    read_digits,
    read_in_pairs,
    read_number,
)
from inkreel.narration.spoken.english.roman_numerals import DIVISIONS
from inkreel.narration.spoken.rules import Match, Rule

_DIALLING = r"(?:call|dial|phon|r[iau]ng|text|tried|try|punch)\w*(?: (?:in|up|to))?"
_EMERGENCY = "calls?|callers?|operators?|dispatch(?:ers?)?|tapes?|recordings?|emergency|services"
# What follows these is read in pairs: room one oh one.
_PLACES = (
    "room|flight|suite|apartment|flat|cell|gate|cabin|unit|route|highway|interstate|bus|box|"
    "locker|boeing|airbus|cessna|porsche|error|squadron"
)
# And what follows these, digit by digit.
_CODES = (
    "(?:pin|(?:pass|zip |post)?code|password|combination|extension|telephone|phone|serial|badge|"
    "id|account|plate|zip|bearing|heading|grid)(?: number)?(?: is| was|:)?|"
    "(?:his|her|my|your|the) number (?:is|was)"
)
_STREETS = "Street|Avenue|Road|Lane|Drive|Boulevard|Way|Place|Court|Terrace|Square|Parkway|Ave|Row"
_STREET_NAME = r"(?:[A-Z][\w.']{0,20}|\d{1,3}[a-z]{2})"
_CALIBRES = "177|22|223|243|25|270|30|300|303|308|32|338|357|38|380|40|410|44|45|454|455|50|577"
_QUANTITIES = rf"%|percent|per|of|seconds?|inch(?:es)?|[kcm]?[mgl]|miles?|{DIMENSIONS}"


def _phone_number(found: Match) -> str:
    groups = []
    for digits in re.findall(r"\d+", found[0]):
        is_toll_free = digits in ("800", "900")
        groups.append(cardinal(int(digits)) if is_toll_free else read_digits(digits))
    return ("plus " if found[0].startswith("+") else "") + ", ".join(groups)


def _local_number(found: Match) -> str:
    is_range = found[1].endswith("0") and found[2].endswith("0") and not found[2].startswith("0")
    if (is_range or counts_things(found)) and not follows(found, _DIALLING):
        return found[0]
    return _phone_number(found)


def _emergency_number(found: Match) -> str:
    is_dialled = follows(found, rf"{_DIALLING}(?: [\w ,-]+ or)?")  # "dial 999 or 112"
    if is_dialled or precedes(found, _EMERGENCY):
        return "-".join(read_digits(found[0]).split())
    # Nothing else is likely to be exactly 911, unless it is counted.
    is_amount = counts_things(found) or follows(found, r"[$£€]|page|chapter|level|of|porsche")
    return "nine-one-one" if found[0] == "911" and not is_amount else found[0]


def _place(found: Match) -> str:
    if counts_things(found) and found[1].islower() and not found[3]:
        return found[0]  # "the bus 200 yards ahead"
    letter = f"-{found[3].upper()}" if found[3] else ""
    return f"{found[1]} {read_in_pairs(found[2])}{letter}"


def _dotted(found: Match) -> str:
    parts = found[0].split(".")
    if len(parts) == 4 and all(int(part) < 256 for part in parts) and len(found[0]) > 7:
        return " dot ".join(map(read_digits, parts))
    return _version(found[0])


def _version(written: str) -> str:
    first, *others = written.split(".")
    later = [read_digits(part) if part[0] == "0" else read_number(part) for part in others]
    return " point ".join([read_number(first), *later])


def _calibre(found: Match) -> str:
    if precedes(found, _QUANTITIES):
        return found[0]
    words = read_in_pairs(found[1])
    if found["load"]:
        words += " aught six" if found["load"] == "06" else f" {read_in_pairs(found['load'])}"
    return plural(words) if found["plural"] else words


RULES: list[Rule] = [
    # Chapter 01, and a heading such as "01. The Fog"
    (rf"(?i)\b({DIVISIONS}|day|level|floor|season|page|log|entry) 0+(?=\d)(?!\d*:\d)", r"\1 "),
    (r"^(?!007)0{1,2}(?=[1-9]\d?(?:$|[.:)] | [—–-] ))", ""),
    (rf"{START}007{END}", "double oh seven"),
    # +44 20 7946 0958, (212) 555-0187, 1-800-555-0199, 020 7946 0958, 555-0187
    (rf"(?<!\w)\+\d{{1,3}}(?:[ .-]\(?\d{{1,6}}\)?){{2,5}}(?<=\d{{3}}){END}", _phone_number),
    (rf"{START}(?:1[ .-])?(?:\(\d{{3}}\) ?|\d{{3}}[ .-])\d{{3}}[ .-]\d{{4}}{END}", _phone_number),
    (rf"{START}0\d{{2,4}}(?: \d{{3,4}} \d{{3,4}}| \d{{6}}){END}", _phone_number),
    (rf"{START}(?<![-$£€])(\d{{3}})-(\d{{4}}){END}(?!-\d)", _local_number),
    (rf"{START}(?<!-)1-800(?=-[A-Z])", _phone_number),
    (rf"{START}(?<![-+])(?:911|999|112|000|111|101|411|311){END}(?![-%])", _emergency_number),
    (r"(?<![\w-])9-1-1(?![\w-])", "nine-one-one"),
    # The PIN was 4821; CA 90210; 078-05-1120
    (
        rf"(?i)\b({_CODES}) #?(\d{{3,20}}){END}(?!-\d)",
        lambda m: m[0] if counts_things(m) else f"{m[1]} {read_digits(m[2])}",
    ),
    (
        rf"(?<=[a-z], )([A-Z])([A-Z]) (\d{{5}}(?:-\d{{4}})?){END}",
        lambda m: f"{m[1]}-{m[2]} {read_digits(m[3])}",
    ),
    (rf"{START}(?<!-)(?=[\d-]{{0,20}}\d{{3}})\d{{1,6}}(?:-\d{{1,6}}){{2,6}}{END}", _phone_number),
    (rf"{START}\d{{1,3}}-\d{{5,12}}(?<!00){END}", _phone_number),
    # Room 101, Apartment 4B, 1428 Elm Street
    (rf"\b((?i:{_PLACES}|seat|row|deck|block)) #?(\d{{1,4}})([A-Z])\b", _place),
    (rf"\b((?i:{_PLACES})) #?(\d{{3,4}})(){END}(?! ?(?:%|[kcm]?m\b|ft\b))", _place),
    (
        rf"{START}\d{{3,4}}(?= (?:{_STREET_NAME} ){{1,3}}(?:{_STREETS})\b)",
        lambda m: read_in_pairs(m[0]),
    ),
    (
        rf"{START}(7[0-8]7)(s?){END}",
        lambda m: read_in_pairs(m[1]) + m[2] if m[2] or follows(m, "an?|the") else m[0],
    ),
    # v1.2, 2.0.1, 192.168.0.1
    (r"\b[vV]\.?(?=\d{1,4}\.\d)|\bv(?=\d{1,2}\b)", "version "),
    (rf"{START}\d{{1,4}}(?:\.\d{{1,5}}){{2,5}}(?!\.?\d)", _dotted),
    (
        rf"(?i)\b(version|patch|update|build) (\d{{1,4}}\.\d\d?){END}",
        lambda m: f"{m[1]} {_version(m[2])}",
    ),
    # .45, .30-06, .50 cal
    (r"(?<=\d)(?=(?:LR|ACP)\b)", " "),
    (r"(?<=\d)[ -]?cal\b(?:\.(?= [a-z]))?", " cal"),
    (rf"(?<![\w.…$£€])\.({_CALIBRES})(?:-(?P<load>\d\d))?(?P<plural>s)?(?!\w)", _calibre),
]
