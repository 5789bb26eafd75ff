"""Numbers as headings spell them: digits, Roman numerals, and English or Czech words."""

import re

from roman import toRoman

from inkreel.manuscripts.lines import fold

# Above this, a numeral is likelier a word or an initial: MIX, DI, M, D.
_ROMAN_NUMERALS = {toRoman(value).lower(): value for value in range(1, 400)}
_TO_NINETEEN = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    "jedna dva tri ctyri pet sest sedm osm devet deset jedenact dvanact trinact ctrnact patnact "
    "sestnact sedmnact osmnact devatenact",
    "prvni druha treti ctvrta pata sesta sedma osma devata desata jedenacta dvanacta trinacta "
    "ctrnacta patnacta sestnacta sedmnacta osmnacta devatenacta",
    "jeden dve",
    "prva",
)
_TWENTY_TO_HUNDRED = (
    "twenty thirty forty fifty sixty seventy eighty ninety hundred",
    "twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth hundredth",
    "dvacet tricet ctyricet padesat sedesat sedmdesat osmdesat devadesat sto",
    "dvacata tricata ctyricata padesata sedesata sedmdesata osmdesata devadesata sta",
)


def _number_words() -> dict[str, int]:
    words = {"zero": 0, "nula": 0, "nulta": 0}
    for row in _TO_NINETEEN:
        words |= {word: value for value, word in enumerate(row.split(), 1)}
    for row in _TWENTY_TO_HUNDRED:
        words |= {word: 10 * value for value, word in enumerate(row.split(), 2)}
    # Czech also puts the unit first, in one word: jednadvacátá, pětatřicet.
    units = ["jedna", "dvaa", "tria", "ctyria", "peta", "sesta", "sedma", "osma", "deveta"]
    for tens in " ".join(_TWENTY_TO_HUNDRED[2:]).split():
        words |= {unit + tens: words[tens] + value for value, unit in enumerate(units, 1)}
    masculine = {word[:-1] + "y": n for word, n in words.items() if re.search("[thmv]a$", word)}
    return masculine | words


_WORDS = _number_words()


def read_number(text: str) -> tuple[int, str] | None:
    """Return the value of a whole text, and how it is written: `digits`, `roman` or `words`."""
    if digits := re.fullmatch(r"(?i)([0-9]{1,4})(?:st|nd|rd|th|[a-c]|\.[0-9]{1,2})?", text):
        return int(digits[1]), "digits"
    folded = fold(text)
    if folded in _ROMAN_NUMERALS:
        return _ROMAN_NUMERALS[folded], "roman"
    words = folded.replace("hundred and ", "hundred ").split()
    if not words or any(word not in _WORDS for word in words):
        return None
    total, room = 0, 1000
    for value in (_WORDS[word] for word in words):
        if value == 100 and total < 10:
            total, room = max(total, 1) * 100, 100
        elif value < room:
            total, room = total + value, 10 if value >= 20 else 0
        else:
            return None
    return total, "words"
