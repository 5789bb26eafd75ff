"""Czech numerals, declined. num2words has the plain cardinals only."""

import re
from enum import IntEnum

from num2words import num2words


class Case(IntEnum):
    NOMINATIVE = 0
    GENITIVE = 1
    DATIVE = 2
    ACCUSATIVE = 3
    LOCATIVE = 4
    INSTRUMENTAL = 5


# By gender: masculine, feminine, neuter, and the plural.
_HARD_ENDINGS = {
    "m": ("ý", "ého", "ému", "ý", "ém", "ým"),
    "f": ("á", "é", "é", "ou", "é", "ou"),
    "n": ("é", "ého", "ému", "é", "ém", "ým"),
    "p": ("á", "ých", "ým", "á", "ých", "ými"),
}
_SOFT_ENDINGS = {
    "m": ("í", "ího", "ímu", "í", "ím", "ím"),
    "f": ("í",) * 6,
    "n": ("í", "ího", "ímu", "í", "ím", "ím"),
    "p": ("í", "ích", "ím", "í", "ích", "ími"),
}
_ONE = {
    "m": ("jeden", "jednoho", "jednomu", "jeden", "jednom", "jedním"),
    "f": ("jedna", "jedné", "jedné", "jednu", "jedné", "jednou"),
    "n": ("jedno", "jednoho", "jednomu", "jedno", "jednom", "jedním"),
}
_FEW = {
    2: ("dva", "dvou", "dvěma", "dva", "dvou", "dvěma"),
    3: ("tři", "tří", "třem", "tři", "třech", "třemi"),
    4: ("čtyři", "čtyř", "čtyřem", "čtyři", "čtyřech", "čtyřmi"),
}
_ORDINAL_STEMS = {
    0: "nult", 1: "prvn", 2: "druh", 3: "třet", 4: "čtvrt", 5: "pát", 9: "devát", 10: "desát",
    20: "dvacát", 30: "třicát", 40: "čtyřicát", 100: "st", 200: "dvoust", 300: "tříst",
    400: "čtyřst", 500: "pětist", 600: "šestist", 700: "sedmist", 800: "osmist", 900: "devítist",
}  # fmt: skip
_LONGEST_NUMBER = 15


def cardinal(number: int, gender: str = "", case: Case = Case.NOMINATIVE) -> str:
    """Without a gender, as in counting. From a hundred up, speech leaves numbers undeclined."""
    if number == 1:
        return _ONE[gender or "f"][case]
    if number in _FEW:
        word = _FEW[number][case]
        return "dvě" if word == "dva" and gender in ("f", "n") else word
    if case in (Case.NOMINATIVE, Case.ACCUSATIVE) or not 0 < number < 100:
        return re.sub(r"(?<=\w)(stě|sta|set)\b(?<!deset)", r" \1", num2words(number, lang="cs"))
    if number > 20 and (units := number % 10):
        last = "jedna" if units == 1 else cardinal(units, gender, case)
        return f"{cardinal(number - units, gender, case)} {last}"
    return cardinal(number).replace("devět", "devít") + "i"


def ordinal(number: int, gender: str, case: Case = Case.NOMINATIVE) -> str:
    """For numbers below a thousand."""
    rest = number % 100 if number > 100 else number % 10 if number > 20 else 0
    if rest:
        return f"{ordinal(number - rest, gender, case)} {ordinal(rest, gender, case)}"
    endings = _SOFT_ENDINGS if number in (1, 3) else _HARD_ENDINGS
    return (_ORDINAL_STEMS.get(number) or cardinal(number)) + endings[gender][case]


def year(number: int) -> str:
    if not 1100 <= number < 2000:
        return cardinal(number)
    century, rest = divmod(number, 100)
    return f"{cardinal(century)} set {cardinal(rest) if rest else ''}".strip()


def read_digits(digits: str, gender: str = "", case: Case = Case.NOMINATIVE) -> str:
    """Read a number, or a code digit by digit."""
    if len(digits) > _LONGEST_NUMBER or (len(digits) > 1 and digits[0] == "0"):
        return " ".join(cardinal(int(digit)) for digit in digits)
    return cardinal(int(digits), gender, case)


def counted_form(digits: str, forms: tuple[str, str, str]) -> str:
    """Choose among a noun's forms for one, for two to four, and for more."""
    return forms[0 if digits == "1" else 1 if digits in ("2", "3", "4") else 2]
