"""Dates. A day is an ordinal, most often in the genitive: "pátého května"."""

from inkreel.narration.spoken.czech import agreement
from inkreel.narration.spoken.czech.grammar import Case, Inflection
from inkreel.narration.spoken.czech.numbers import ordinal, year
from inkreel.narration.spoken.rules import Match, Rule, any_of, full_stop, number_value, text_after

# In the genitive.
_MONTHS = [
    "ledna", "února", "března", "dubna", "května", "června", "července", "srpna", "září", "října",
    "listopadu", "prosince",
]  # fmt: skip
# After these the month takes the day's case: "k prvnímu lednu".
_CASES = {
    "k": Case.DATIVE, "ke": Case.DATIVE, "po": Case.LOCATIVE, "před": Case.INSTRUMENTAL,
    "mezi": Case.INSTRUMENTAL,
}  # fmt: skip
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])"
_MONTH = r"(?P<month>1[0-2]|0?[1-9])"
_ROMAN_MONTH = r"(?P<month>1[0-2]|0?[1-9]|XI{0,2}|IX|IV|VI{0,3}|I{1,3})"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_FIRST_DAY = r"(?:(?P<first>3[01]|[12]\d|0?[1-9])\.(?: ?[–-] ?| až ))?"


def _month(number: int, case: Case) -> str:
    genitive = _MONTHS[number - 1]
    if case is Case.GENITIVE:
        return genitive
    if genitive == "září":
        return "zářím" if case is Case.INSTRUMENTAL else genitive
    if case is Case.INSTRUMENTAL:
        return genitive[:-1] + "em"
    return genitive[:-1] + ("i" if genitive.endswith("e") else "u")


def _days(found: Match, case: Case) -> str:
    days = [found.groupdict().get("first"), found["day"]]
    return " až ".join(ordinal(int(day), Inflection(case=case)) for day in days if day)


def _numeric_date(found: Match) -> str:
    case = _CASES.get(agreement.preposition(found), Case.GENITIVE)
    words = f"{_days(found, case)} {_month(number_value(found['month']), case)}"
    if found["year"]:
        return f"{words} {year(int(found['year']))}"
    # What follows may be a short year: 14.3.98
    return words + (" " if text_after(found)[:1].isdigit() else full_stop(found))


def _named_date(found: Match) -> str:
    # Listopadu and září are also other cases than the genitive.
    is_ambiguous = found["name"] in ("listopadu", "září")
    case = _CASES.get(agreement.preposition(found)) if is_ambiguous else None
    if case not in (Case.DATIVE, Case.LOCATIVE):
        case = Case.GENITIVE
    return f"{_days(found, case)} {found['name']}"


RULES: list[Rule] = [
    # 1998-03-14
    (rf"\b{_YEAR}-{_MONTH}-{_DAY}\b", _numeric_date),
    # 14/3/1998
    (rf"\b{_DAY}[/-]{_MONTH}[/-]{_YEAR}", _numeric_date),
    # 14. 3. 1998, 5.–9. 6., 28. X. 1918
    (rf"\b{_FIRST_DAY}{_DAY}\. ?{_ROMAN_MONTH}\.(?: ?{_YEAR})?", _numeric_date),
    # 5. května
    (rf"\b{_FIRST_DAY}{_DAY}\. ?(?P<name>(?i:{any_of(_MONTHS)}))\b", _named_date),
]
