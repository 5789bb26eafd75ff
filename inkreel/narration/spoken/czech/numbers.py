"""Czech numerals, declined. num2words has only the plain cardinals, and CLDR only their genders."""

from num2words import num2words

from inkreel.narration.spoken.czech.grammar import (
    DIRECT_CASES,
    Case,
    Gender,
    Inflection,
    adjective,
    noun,
)

MAX_DIGITS = 15
"""A longer number is read digit by digit."""

_ONE = {
    Gender.MASCULINE: ("jeden", "jednoho", "jednomu", "jeden", "jednom", "jedním"),
    Gender.ANIMATE: ("jeden", "jednoho", "jednomu", "jednoho", "jednom", "jedním"),
    Gender.FEMININE: ("jedna", "jedné", "jedné", "jednu", "jedné", "jednou"),
    Gender.NEUTER: ("jedno", "jednoho", "jednomu", "jedno", "jednom", "jedním"),
}
_FEW = {
    2: ("dva", "dvou", "dvěma", "dva", "dvou", "dvěma"),
    3: ("tři", "tří", "třem", "tři", "třech", "třemi"),
    4: ("čtyři", "čtyř", "čtyřem", "čtyři", "čtyřech", "čtyřmi"),
}
_SCALES = {
    10**12: ("bilion", Gender.MASCULINE),
    10**9: ("miliarda", Gender.FEMININE),
    10**6: ("milion", Gender.MASCULINE),
    1000: ("tisíc", Gender.MASCULINE),
    100: ("sto", Gender.NEUTER),
}
_ORDINALS = {
    0: "nultý", 1: "první", 2: "druhý", 3: "třetí", 4: "čtvrtý", 5: "pátý", 9: "devátý",
    10: "desátý", 20: "dvacátý", 30: "třicátý", 40: "čtyřicátý", 100: "stý", 1000: "tisící",
}  # fmt: skip
_PREFIXES = {1: "jedno", 100: "sto", 1000: "tisíci"}


def cardinal(number: int, gender: Gender | None = None, case: Case = Case.NOMINATIVE) -> str:
    """Spell a whole number. Without a gender it is said as in counting: jedna, dva, tři."""
    if number == 100 and gender and case is Case.INSTRUMENTAL:
        return "sto"  # "se sto dolary"
    if number >= 100:
        return _large_cardinal(number, case)
    if number == 1:
        if gender is None and case is Case.ACCUSATIVE:
            return "jedna"
        return _ONE[gender or Gender.FEMININE][case]
    if number == 2 and case in DIRECT_CASES and gender in (Gender.FEMININE, Gender.NEUTER):
        return "dvě"
    if number in _FEW:
        return _FEW[number][case]
    if case in DIRECT_CASES:
        return str(num2words(number, lang="cs"))
    if number == 0:
        return noun("nula", Inflection(Gender.FEMININE, case))
    units = number % 10
    if number < 20 or units == 0:
        return cardinal(number).replace("devět", "devít") + "i"
    tens = cardinal(number - units, case=case)
    return f"jedna{tens}" if units == 1 else f"{tens} {cardinal(units, case=case)}"


def _large_cardinal(number: int, case: Case) -> str:
    size = next(size for size in _SCALES if number >= size)
    word, gender = _SCALES[size]
    count, rest = divmod(number, size)
    if count == 1:
        # Before more digits, speech leaves it undeclined: "do sto dvaceti".
        words = word if rest else noun(word, Inflection(gender, case))
    elif (count, size) == (2, 100) and case in DIRECT_CASES:
        words = "dvě stě"
    else:
        words = f"{cardinal(count, gender, case)} {noun(word, counted_form(count, gender, case))}"
    if rest == 1:
        return f"{words} jedna"
    return f"{words} {cardinal(rest, case=case)}" if rest else words


def counted_form(number: int, gender: Gender, case: Case) -> Inflection:
    """Return the form of what a number counts: jeden metr, dva metry, pět metrů, s pěti metry."""
    if number == 1:
        return Inflection(gender, case)
    # Thousands and millions are nouns themselves: "s milionem korun".
    if number % 1000 == 0 or (case in DIRECT_CASES and number > 4):
        return Inflection(gender, Case.GENITIVE, plural=True)
    return Inflection(gender, case, plural=True)


def ordinal(number: int, form: Inflection) -> str:
    """Spell an ordinal of up to a thousand."""
    rest = number % 100 if number > 100 else number % 10
    if number > 20 and rest:
        return f"{ordinal(number - rest, form)} {ordinal(rest, form)}"
    if number in _ORDINALS:
        return adjective(_ORDINALS[number], form)
    if number > 100:
        return adjective(f"{prefix(number // 100)}stý", form)
    return adjective(f"{cardinal(number)}ý", form)


def prefix(number: int) -> str:
    """Return the form that begins a compound, as "pěti" does "pětiletý"."""
    if number in _PREFIXES:
        return _PREFIXES[number]
    units = number % 10
    if 20 < number < 100 and units > 1:
        return f"{cardinal(units)}a{prefix(number - units)}"
    return cardinal(number, case=Case.GENITIVE).replace(" ", "")


def year(number: int) -> str:
    """Spell a year: 1945 is "devatenáct set čtyřicet pět"."""
    if not 1100 <= number < 2000:
        return cardinal(number)
    century, rest = divmod(number, 100)
    hundreds = f"{cardinal(century)} set"
    return f"{hundreds} {cardinal(rest)}" if rest else hundreds


def is_code(digits: str) -> bool:
    """Say whether digits are no quantity, as 007 is none."""
    return len(digits) > MAX_DIGITS or (len(digits) > 1 and digits[0] == "0")


def read_digits(digits: str) -> str:
    """Read digits as they stand: a number undeclined, and a code with each of its leading zeros."""
    if not is_code(digits):
        return cardinal(int(digits))
    if len(digits) <= 3:
        return f"nula {read_digits(digits[1:])}"
    return " ".join(cardinal(int(digit)) for digit in digits)


def read_dotted(digits: str) -> str:
    """Read a version or an address such as 1.4.2."""
    return " tečka ".join(map(read_digits, digits.split(".")))


def decimal(whole: str, fraction: str, gender: Gender | None = None) -> str:
    """Spell a decimal. With the gender of what it counts, 2,5 is "dva a půl"."""
    if len(whole) > MAX_DIGITS:
        return f"{read_digits(whole)} celých {read_digits(fraction)}"
    number = int(whole)
    if gender and fraction == "5":
        return f"{cardinal(number, gender)} a půl" if number else "půl"
    point = adjective("celý", counted_form(number or 1, Gender.FEMININE, Case.NOMINATIVE))
    return f"{cardinal(number, Gender.FEMININE)} {point} {read_digits(fraction)}"
