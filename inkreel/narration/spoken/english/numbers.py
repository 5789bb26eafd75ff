"""Numbers as words, and the rules for those that no other rule has claimed."""

import re
import unicodedata
from fractions import Fraction

from num2words import num2words

from inkreel.narration.spoken.english.context import counts_things, follows
from inkreel.narration.spoken.rules import Match, Rule, text_after, text_before

_MAX_DIGITS = 15
START = r"(?<!\w)(?<!\d[.,:/])"
"""Not in the middle of a word or of another number."""
END = r"(?!\w|[.,:/]\d)"
# The lengths are bounded, so that a rule fails quickly on a long row of digits.
WHOLE = r"(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,18})"
NUMBER = rf"{WHOLE}(?:\.\d{{1,18}})?"
FRACTION_SIGN = "[¼-¾⅐-⅞]"
AMOUNT = (
    rf"(?:(?:\d{{1,4}}[ -])?\d{{1,2}}[/⁄]\d{{1,2}}|(?:\d{{1,4}} ?)?{FRACTION_SIGN}"
    rf"|{NUMBER}|\.\d{{1,18}})"
)
"""1,200.5, .5, 2½ or 2 1/2."""
SCALES = {"k": "thousand", "m": "million", "mn": "million", "mm": "million", "mil": "million"}
SCALES |= {"b": "billion", "bn": "billion", "t": "trillion", "tn": "trillion"}

_MIXED_NUMBER = re.compile(rf"(?:(\d{{1,4}})[ -]?)??(?:(\d+)[/⁄](\d+)|({FRACTION_SIGN}))")
_DENOMINATORS = {2: ("half", "halves"), 4: ("quarter", "quarters")}


def cardinal(number: int) -> str:
    return str(num2words(number)).replace(",", "")


def ordinal(number: int) -> str:
    return str(num2words(number, to="ordinal")).replace(",", "")


def plural(words: str) -> str:
    """Return "twenties" for "twenty", and "sixes" for "six"."""
    return re.sub("y$", "ie", re.sub("x$", "xe", words)) + "s"


def read_digits(digits: str) -> str:
    """Read each digit on its own, and skip whatever stands between them."""
    return " ".join(cardinal(int(d)) if int(d) else "oh" for d in re.findall(r"\d", digits))


def read_in_pairs(digits: str) -> str:
    """Read up to four digits as a year or a door is read: two twenty-one, oh nine."""
    if digits.startswith("0"):
        return read_digits(digits)
    return str(num2words(int(digits), to="year")).replace("oh-", "oh ")


def read_fraction(numerator: int, denominator: int) -> str:
    if denominator < 2:
        return f"{cardinal(numerator)} over {cardinal(denominator)}"
    part = ordinal(denominator).removeprefix("one ")
    one, many = _DENOMINATORS.get(denominator, (part, f"{part}s"))
    if numerator == 1:
        return f"an {one}" if one.startswith("e") else f"a {one}"
    return f"{cardinal(numerator)} {many}"


def as_adjective(fraction: str) -> str:
    """Return "quarter" for "a quarter", and "three quarter" for "three quarters"."""
    return re.sub("^an? |(?<=quarter)s$", "", fraction)


def read_number(written: str) -> str:
    """Read whatever matches `AMOUNT`."""
    if mixed := _MIXED_NUMBER.fullmatch(written):
        if mixed[4]:
            value = Fraction(unicodedata.numeric(mixed[4])).limit_denominator(10)
            part = read_fraction(value.numerator, value.denominator)
        else:
            part = read_fraction(int(mixed[2]), int(mixed[3]))
        return f"{cardinal(int(mixed[1]))} and {part}" if mixed[1] else part
    whole, _, decimals = written.replace(",", "").partition(".")
    is_code = len(whole) != 1 and (len(whole) > _MAX_DIGITS or whole[:1] in ("", "0"))
    words = read_digits(whole) if is_code else cardinal(int(whole))
    return f"{words} point {read_digits(decimals)}".strip() if decimals else words


def read_count(written: str, unit: str) -> str:
    """Read a part of a duration or an angle, less its padding: "05" minutes are five."""
    amount = re.sub(r"^0+(?=\d)", "", written)
    return f"{read_number(amount)} {unit}{'' if amount == '1' else 's'}"


def _is_year(found: Match) -> bool:
    if not re.fullmatch(r"[1-9]\d{2,3}", found[0]):
        return False
    if follows(found, "year"):
        return not counts_things(found)
    if len(found[0]) == 3:
        return False
    if int(found[0]) >= 2100:
        return int(found[0]) < 3000 and follows(found, "in|since") and not counts_things(found)
    if follows(found, "in|since|the|early|late"):
        return True
    is_amount = counts_things(found) or follows(found, "plus|minus|times|equals|than|out of")
    # "Fifteen hundred men" is as good as a count.
    return not is_amount or found[0].endswith("00")


def _plain_number(found: Match) -> str:
    words = read_in_pairs(found[0]) if _is_year(found) else read_number(found[0])
    # Letters may touch the digits, as in 3rdly.
    if text_before(found)[-1:].isalpha():
        words = f" {words}"
    return f"{words} " if text_after(found)[:1].isalnum() else words


def _scaled(found: Match) -> str:
    is_race = found[0].lower() in ("5k", "10k") and follows(found, "an?")
    is_name = found[0] in ("4K", "8K", "401k", "401K") and not follows(found, r"\w+:|plus")
    if is_race or is_name:
        return f"{read_in_pairs(found[1])}-K"
    if found[2] == "B" and "." not in found[1] and not counts_things(found):
        return found[0]
    return f"{read_number(found[1])} {SCALES[found[2].lower()]}"


RULES: list[Rule] = [
    # 21st
    (rf"{START}({WHOLE})(?i:st|nd|rd|th)\b", lambda m: ordinal(int(m[1].replace(",", "")))),
    # Older books have "the 3d of May".
    (rf"{START}(\d?[23])d(?= of | [A-Z][a-z])", lambda m: ordinal(int(m[1]))),
    # 10k, 1.5M; but "a 5K" is a race
    (rf"{START}({NUMBER})(k|K|M|B|bn)\b", _scaled),
    # 221B, 3D
    (rf"{START}(\d{{1,3}})([A-Za-dx])\b", lambda m: f"{read_in_pairs(m[1])}-{m[2].upper()}"),
    # 100s of them, a pair of 7s
    (
        r"(?<![\d.,])(\d{1,4})'?s\b",
        lambda m: plural(re.sub("^one (?=hundred$|thousand$)", "", read_number(m[1]))),
    ),
    (r"(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d+)(?:\.\d+)?|(?<![\w.!?…)])\.\d+", _plain_number),
]
