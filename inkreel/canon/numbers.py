"""Numbers, lengths and dates in a value, in figures or in English or Czech words."""

import re
from functools import lru_cache

from inkreel.canon.words import fold_text

_ENGLISH = """zero|nil|none one|first|single two|second|pair three|third four(th)? five|fifth
six(th)? seven(th)? eighth? nine|ninth ten(th)? eleven(th)? twelve|twelfth|dozen thirteen(th)?
fourteen(th)? fifteen(th)? sixteen(th)? seventeen(th)? eighteen(th)? nineteen(th)?"""
_ENGLISH_TENS = "twent thirt fort fift sixt sevent eight ninet"
_CZECH = """nul|zadn jed(en|n)|prvn? dv|druh tr|tret ctyr|ctvrt pet|pat sest sedm osm dev[ea]t
des[ea]t jedenact dvanact|tuct trinact ctrnact patnact sestnact sedmnact osmnact devatenact"""
_CZECH_TENS = "dvac[ea]t tric[ea]t ctyric[ea]t padesat sedesat sedmdesat osmdesat devadesat"
_CZECH_ENDING = r"(?:[aeiouy]|ou|[ei]ho|[ei]mu|[eiy]m[ai]?|[eiy]ch|mi|[aei]let\w+)?"
_ENGLISH_WORDS = {word: n for n, word in enumerate(_ENGLISH.split())}
_ENGLISH_WORDS |= {f"{word}(y|ieth)": 10 * n for n, word in enumerate(_ENGLISH_TENS.split(), 2)}
_ENGLISH_WORDS |= {"hundred(th)?": 100, "thousand(th)?": 1000}
_CZECH_STEMS = {stem: n for n, stem in enumerate(_CZECH.split())}
_CZECH_STEMS |= {stem: 10 * n for n, stem in enumerate(_CZECH_TENS.split(), 2)}
_CZECH_STEMS |= {"st[aeou]|set": 100, "tisic": 1000}
_WORDS = {
    "en": [(re.compile(word), n) for word, n in _ENGLISH_WORDS.items()],
    "cs": [(re.compile(f"(?:{stem}){_CZECH_ENDING}"), n) for stem, n in _CZECH_STEMS.items()],
}
_BACKWARDS = re.compile(r"(jedn|jeden|dva|tri|ctyri|pet|sest|sedm|osm|devet)a(\w{6,})")
_TOKEN = re.compile(r"\d{1,3}(?:[, ]\d{3})+(?!\d)|\d{1,15}(?:[.,]\d{1,2}(?![.\d]))?|[a-z]+|['\",′]")
_METRES = {
    r"mm|mill?imet\w+": 0.001,
    r"cm|centimet\w+": 0.01,
    r"m|met(er|r)\w*": 1,
    r"km|kilomet\w+": 1000,
    r"inch(es)?|in|\"|palc\w+": 0.0254,
    r"f(ee|oo)?t|['′]|stop[ay]?": 0.3048,
    r"yards?": 0.9144,
    r"mil[ei]?s?": 1609,
}
_MONTH_NAMES = """jan(uary)?|led(en|n[au]) feb(ruary)?|unor[au]? mar(ch)?|brez(en|n[au])
apr(il)?|dub(en|n[au]) may|kvet(en|n[au]) june?|cerv(en|n[au]) july?|cerven(ec|c[ei])
aug(ust)?|srp(en|n[au]) sep(t|tember)?|zari oct(ober)?|rij(en|n[au])
nov(ember)?|listopadu? dec(ember)?|prosin(ec|c[ei])"""
_MONTHS = [re.compile(month) for month in _MONTH_NAMES.split()]


@lru_cache(maxsize=50_000)
def parse_numbers(text: str, language: str) -> tuple[str | float, ...]:
    """Return the text's words, with each number as one figure."""
    found: list[str | float] = []
    room = 0.0  # a number word below this adds to the one before: forty-two, sto šedesát
    for token in _TOKEN.findall(fold_text(text)):
        number = None if token[0].isdigit() else _number(token, language)
        last = found[-1] if found else ""
        if token[0].isdigit():
            found.append(float(re.sub(r"[, ](?=\d{3})", "", token).replace(",", ".")))
            room = 0
        elif number is None:
            if not (token == "and" and room >= 100):
                found.append(token)
                room = 0
        else:
            if room and isinstance(last, float) and number in (100, 1000) and last % 1000:
                found[-1] = last - last % 1000 + last % 1000 * number
            elif isinstance(last, float) and number < room:
                found[-1] = last + number
            else:
                found.append(float(number))
            is_tens = number >= 20 and not number % 10
            room = 10 if is_tens else 0.5
            if number >= 100:
                room = number
    return tuple(found)


def numbers(text: str, language: str) -> list[float]:
    return [token for token in parse_numbers(text, language) if isinstance(token, float)]


def metres(text: str, language: str) -> float | None:
    tokens = parse_numbers(text, language)
    total, unit = 0.0, 0.0
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if isinstance(token, str):
            if token == "metr":  # metr osmdesát
                total, unit = total or 1, 1
        elif named := [m for name, m in _METRES.items() if re.fullmatch(name, str(following))]:
            total, unit = total + token * named[0], named[0]
        elif unit in (0.3048, 1):  # five feet two
            total, unit = total + token * (0.01 if unit == 1 else 0.0254), 0
    return total or None


def date_parts(text: str, language: str) -> dict[str, float]:
    """Return the year, month and day, each only if the text gives it beyond doubt."""
    if iso := re.search(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)", text):
        return {part: float(figure) for part, figure in iso.groupdict().items()}
    if dotted := re.search(r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{3,4})?", text):
        return {part: float(figure) for part, figure in dotted.groupdict().items() if figure}
    if re.search(
        r"\d0'?s\b|centur|stolet|\b(before|after|about|around|pred|kolem)\b", fold_text(text)
    ):
        return {}
    spaced = re.sub(r"(?<=\d)[, ]+(?=\d)", " of ", text)
    parts, figures = {}, numbers(spaced, language)
    for token in parse_numbers(spaced, language):
        for number, month in enumerate(_MONTHS, 1):
            if month.fullmatch(str(token)):
                parts["month"] = float(number)
    if len(figures) > 1 and 11 <= figures[-2] <= 20 and 10 <= figures[-1] <= 99:
        figures[-2:] = [100 * figures[-2] + figures[-1]]  # eighteen seventy-one
    for figure in figures:
        if figure > 31:
            parts.setdefault("year", figure)
        elif "month" in parts:
            parts.setdefault("day", figure)
    return parts


@lru_cache(maxsize=50_000)
def _number(word: str, language: str) -> int | None:
    if language == "cs" and (backwards := _BACKWARDS.fullmatch(word)):  # dvaačtyřicet
        units, tens = (_number(part, language) for part in backwards.groups())
        if units and tens:
            return units + tens
    return next((n for pattern, n in _WORDS.get(language, []) if pattern.fullmatch(word)), None)
