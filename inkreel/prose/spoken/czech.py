"""Czech as it is read aloud. Gender and case are guessed from the neighbouring words."""

import re

from inkreel.prose.spoken.czech_numbers import (
    Case,
    cardinal,
    counted_form,
    ordinal,
    read_digits,
    year,
)
from inkreel.prose.spoken.rules import (
    ROMAN,
    Match,
    Rule,
    any_of,
    full_stop,
    lower_capitals,
    number_value,
    rewrite,
    word_after,
    word_before,
)

_MONTHS = [
    "ledna", "února", "března", "dubna", "května", "června", "července", "srpna", "září", "října",
    "listopadu", "prosince",
]  # fmt: skip
_GOVERNED_BY = {
    Case.GENITIVE: "bez|během|do|kolem|koncem|konci|okolo|od|ode|počátku|podle|polovině|u|z|ze|"
    "začátkem|začátku",
    Case.DATIVE: "díky|k|ke|ku|kvůli|proti",
    Case.LOCATIVE: "na|o|po|při|v|ve",
    Case.INSTRUMENTAL: "mezi|nad|pod|před|s|se",
}
_ABBREVIATIONS = {
    "atd.": "a tak dále", "apod.": "a podobně", "aj.": "a jiné", "mj.": "mimo jiné",
    "př. n. l.": "před naším letopočtem", "n. l.": "našeho letopočtu", "č. p.": "číslo popisné",
    "s. r. o.": "es er ó", "s.r.o.": "es er ó",
}  # fmt: skip
# These lead into the next word, so their stop never ends a sentence.
_LEADING_ABBREVIATIONS = {
    "např.": "například", "tj.": "to jest", "tzn.": "to znamená", "resp.": "respektive",
    "popř.": "popřípadě", "cca": "cirka", "č.": "číslo", "čp.": "číslo popisné", "str.": "strana",
    "kap.": "kapitola", "ul.": "ulice", "tel.": "telefon", "pí.": "paní",
    "sl.": "slečna", "p.": "pan", "dr.": "doktor", "mudr.": "doktor", "judr.": "doktor",
    "phdr.": "doktor", "rndr.": "doktor", "ing.": "inženýr", "mgr.": "magistr",
    "prof.": "profesor", "doc.": "docent", "kpt.": "kapitán", "plk.": "plukovník",
}  # fmt: skip
_UNITS = {
    "%": ("n", "procento", "procenta", "procent"),
    "Kč": ("f", "koruna", "koruny", "korun"),
    "€": ("n", "euro", "eura", "eur"),
    "$": ("m", "dolar", "dolary", "dolarů"),
    "°C": ("m", "stupeň Celsia", "stupně Celsia", "stupňů Celsia"),
    "°": ("m", "stupeň", "stupně", "stupňů"),
    "km/h": ("m", "kilometr za hodinu", "kilometry za hodinu", "kilometrů za hodinu"),
    "km": ("m", "kilometr", "kilometry", "kilometrů"),
    "m": ("m", "metr", "metry", "metrů"),
    "cm": ("m", "centimetr", "centimetry", "centimetrů"),
    "mm": ("m", "milimetr", "milimetry", "milimetrů"),
    "kg": ("m", "kilogram", "kilogramy", "kilogramů"),
    "hod.": ("f", "hodina", "hodiny", "hodin"),
    "min.": ("f", "minuta", "minuty", "minut"),
}
_FEMININE = (
    "kapitol|kni[hz]|část|hodin|minut|vteřin|sekund|korun|tříd|řad|stran|ulic|světov|válk|válc|"
    "armád|diviz|rot[aěuy]|brigád|symfoni|noc|žen|scén|hlav|epizod|větv|sestr|dcer|lod|míl"
)
_NEUTER = "stolet|tisícilet|patr|patř|míst|kol[oaeu]|výroč|dějstv|jednán|poschod|číslo|piv|aut|okn"
_DECADES = {"léta": Case.NOMINATIVE, "let": Case.GENITIVE, "letech": Case.LOCATIVE}
_RULERS = (
    "Alexandr|Alžbět|Bedřich|Benedikt|Boleslav|Bořivoj|Břetislav|Eduard|Ferdinand|Filip|Františ|"
    "Fridrich|Ivan|Jakub|Jan|Jindřich|Jiří|Josef|Kar[el]|Kateřin|Leopold|Lev|Ludvík|Mikuláš|"
    "Napoleon|Otakar|Pav[el]|Petr|Pi[ou]|Přemysl|Richard|Rudolf|Václav|Vilém|Vladislav|Vratislav"
)
_LETTER_NAMES = {letter: f"{letter.lower()}é" for letter in "BCČDGJPTVŽ"}
_LETTER_NAMES |= {letter: f"e{letter.lower()}" for letter in "FLMNRŘSŠ"}
_LETTER_NAMES |= {"A": "á", "E": "é", "H": "há", "I": "í", "K": "ká", "O": "ó", "Z": "zet"}
_INITIALISMS = re.compile("AV|CIA|EU|FBI|IQ|JZD|ODS|OSN|SOS|SMS|UK|USA|USB|WC|ČR|ČSR|ČSSR|SSSR|NDR")
_SYLLABLE = re.compile(r"[AÁEÉĚIÍOÓUÚŮYÝ]|.[RL].|^P+S+T$|^H+M+$")


def spell_out(text: str) -> str:
    return lower_capitals(rewrite(text, _RULES), _is_initialism)


def _is_initialism(found: Match, shouted: bool) -> bool:
    return bool(_INITIALISMS.fullmatch(found[0])) or not _SYLLABLE.search(found[0])


def _governed_case(found: Match) -> Case:
    before = word_before(found).lower()
    cases = (case for case, words in _GOVERNED_BY.items() if re.fullmatch(words, before))
    return next(cases, Case.NOMINATIVE)


def _agreement(noun: str, governed: Case) -> tuple[str, Case]:
    """Guess a singular noun's gender and case, given the case that a preposition suggests."""
    noun = noun.lower()
    if noun in _DECADES:
        return "p", _DECADES[noun]
    if re.match(_FEMININE, noun):
        if noun.endswith("u"):
            return "f", Case.ACCUSATIVE
        plain = noun.endswith(("a", "á")) or noun in ("část", "noc", "ulice", "divize", "symfonie")
        return "f", governed if noun.endswith("e") and governed else Case(not plain)
    gender = "n" if re.match(_NEUTER, noun) or noun.endswith(("o", "í")) else "m"
    if noun.endswith(("em", "ím")):
        return gender, Case.INSTRUMENTAL
    if noun.endswith("a") and gender == "m" and governed is not Case.GENITIVE:
        return "f", Case.NOMINATIVE
    if not noun.endswith(tuple("aeěiíu")):
        return gender, Case.NOMINATIVE
    return gender, governed or (Case.NOMINATIVE if noun.endswith("í") else Case.GENITIVE)


def _ordinal_before_noun(found: Match) -> str:
    noun = word_after(found)
    if not noun[0].islower() and not re.match(f"{_FEMININE}|díl|{_NEUTER}", noun.lower()):
        return found[0]
    if noun[0].isupper() and found.start():
        return found[0]
    return ordinal(number_value(found[1]), *_agreement(noun, _governed_case(found)))


def _division(found: Match) -> str:
    words = ordinal(number_value(found[2]), *_agreement(found[1], _governed_case(found)))
    return f"{found[1]} {words}{full_stop(found)}"


def _ruler(found: Match) -> str:
    name, governed = found[1].title(), _governed_case(found)
    if len(found[2]) == 1 and not (found[0].endswith(".") and re.match(_RULERS, name)):
        return found[0]
    if re.match("Alžbět|Kateřin|Mari[eií]|Ann[aěouy]|Viktori|Isabel", name):
        endings = {"a": Case.NOMINATIVE, "e": Case.NOMINATIVE, "u": Case.ACCUSATIVE}
        gender, case = "f", endings.get(name[-1], Case.GENITIVE)
    elif name.endswith(("em", "ím")):
        gender, case = "m", Case.INSTRUMENTAL
    elif name.endswith(("ovi", "u")):
        gender, case = "m", Case.LOCATIVE if governed is Case.LOCATIVE else Case.DATIVE
    else:
        gender, case = "m", Case(name.endswith(("a", "e", "ího")))
    return f"{found[1]} {ordinal(number_value(found[2]), gender, case)}{full_stop(found)}"


def _date(found: Match) -> str:
    month = found["name"] or _MONTHS[int(found["month"]) - 1]
    stop = "" if found["name"] else full_stop(found)
    gap = " " * found.string[found.end() :][:1].isdigit()
    return f"{ordinal(int(found['day']), 'm', Case.GENITIVE)} {month}{stop}{gap}"


def _time(found: Match) -> str:
    hour, minute = cardinal(int(found[1]), "f"), int(found[2])
    if minute:
        return f"{hour} {'nula ' * (minute < 10)}{cardinal(minute)}"
    return f"{hour} {counted_form(str(int(found[1])), ('hodina', 'hodiny', 'hodin'))}"


def _measure(found: Match) -> str:
    gender, one, few, many = _UNITS[found[2]]
    if "," in found[1]:
        return f"{found[1]} {many}{full_stop(found)}"
    if _governed_case(found) is Case.GENITIVE and found[1] != "1":
        return f"{read_digits(found[1], gender, Case.GENITIVE)} {many}{full_stop(found)}"
    unit = counted_form(found[1], (one, few, many))
    return f"{read_digits(found[1], gender)} {unit}{full_stop(found)}"


def _decimal(found: Match) -> str:
    point = "celá" if found[1] == "0" else counted_form(found[1], ("celá", "celé", "celých"))
    return f"{read_digits(found[1], 'f')} {point} {read_digits(found[2])}"


def _plain_number(found: Match) -> str:
    digits, noun, case = found[0], word_after(found).lower(), _governed_case(found)
    counts_things = re.fullmatch(r"\w+ů|korun|let|lidí|kusů|obyvatel", noun)
    if len(digits) == 4 and digits[0] == "1" and not counts_things:
        words = year(int(digits))
    else:
        # "V 5 hodin" is accusative and "v 5 domech" locative; "se" is mostly the pronoun.
        shown_by = {Case.LOCATIVE: ("ch",), Case.INSTRUMENTAL: ("y", "mi", "i", "ma")}
        if case in shown_by and not noun.endswith(shown_by[case]):
            case = Case.NOMINATIVE
        gender = "f" if re.match(_FEMININE, noun) else "n" if re.match(_NEUTER, noun) else ""
        if digits == "1" and noun:
            gender, case = _agreement(noun, _governed_case(found)) if len(noun) > 2 else ("", case)
        words = read_digits(digits, gender.replace("p", "n"), case)
    before, after = found.string[: found.start()][-1:], found.string[found.end() :][:1]
    return " " * before.isalpha() + words + " " * after.isalpha()


def _adjective(found: Match) -> str:
    """Decline "sv." or "tzv." like an ordinal, to agree with the next word."""
    stem, noun = {"sv": "svat", "tzv": "takzvan"}[found[1].lower()], word_after(found)
    gender, case = _agreement(noun, _governed_case(found))
    if stem == "svat" and noun.endswith(("a", "y")):
        is_woman = re.match("Ann|Anežk|Barbor|Kateřin|Ludmil|Markét|Alžbět|Zdislav|Klár", noun)
        gender, case = ("f", Case(noun.endswith("y"))) if is_woman else ("m", Case.GENITIVE)
    return stem + ordinal(4, gender, case).removeprefix("čtvrt")


_DIVISIONS = "kapitol(?:[aeuy]|ou)|kniha|část|díl|hlava|dějství|jednání|svazek|oddíl|scéna"
_RULES: list[Rule] = [
    (r"(?<![\d,.])\d{1,3}(?:([ .])\d{3})(?:\1\d{3})*(?!\d)", lambda m: re.sub(r"\D", "", m[0])),
    (r"(?<=\d),[-–](?!\d)", ""),
    (rf"(?<!\w)({any_of(_ABBREVIATIONS)})", lambda m: _ABBREVIATIONS[m[1]] + full_stop(m)),
    (
        rf"(?<!\w)(?![A-ZČ]\. [^\d])((?i:{any_of(_LEADING_ABBREVIATIONS)}))(?= \w)",
        lambda m: _LEADING_ABBREVIATIONS.get(m[1].lower(), m[1]),
    ),
    (r"\b([Ss]v|[Tt]zv)\.(?= \w)", _adjective),
    (r"\br\. ?(?=\d)", lambda m: "roce " if _governed_case(m) is Case.LOCATIVE else "roku "),
    (r"§ ?(?=\d)", "paragraf "),
    (r" ?& ?", " a "),
    (
        rf"\b(?P<day>3[01]|[12]\d|0?[1-9])\. ?"
        rf"(?:(?P<name>{any_of(_MONTHS)})\b|(?P<month>1[0-2]|0?[1-9])\.)",
        _date,
    ),
    (r"\b(2[0-4]|[01]?\d)[:.]([0-5]\d)\b(?: hod(?:\.(?= [a-z])|in\b))?", _time),
    (rf"\b((?i:{_DIVISIONS})) (?![IV] \w)({ROMAN}|\d{{1,3}}(?=$|[.:]| [—–-]))\.?", _division),
    (rf"\b([A-ZČŘŠŽ][^\W\d]{{2,}}) (?=[IVX]+\b)({ROMAN})\.?", _ruler),
    (rf"(?<![\w,])(?![LC]\.)(\d{{1,3}}|{ROMAN})\.(?= [^\W\d])", _ordinal_before_noun),
    (
        rf"^(?![LC]\b)({ROMAN})(?=$|[.:](?! ?\w\.))",
        lambda m: cardinal(number_value(m[1])).capitalize(),
    ),
    (r"(?<=\d)–(?=\d)|(?<=\b[12]\d{3})-(?=[12]\d{3}\b)", " až "),
    (r"(?<![\w-])[-−](?=\d)", "minus "),
    (r"(?<=\d) ?[x×](?!\w)", " krát"),
    (rf"(?<![\d,])(\d+(?:,\d+)?) ?({any_of(_UNITS)})(?!\w)", _measure),
    (r"(?<!\d)(\d+),(\d+)", _decimal),
    (r"\d+", _plain_number),
    # The stop after an initial would be heard as the end of a sentence.
    (rf"(?<!\w)({any_of(_LETTER_NAMES)})\. ?(?=[A-ZČŘŠŽ])", lambda m: f"{_LETTER_NAMES[m[1]]} "),
]
