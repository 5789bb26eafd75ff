"""Letters that are said by name, and stutters, whose letters are not."""

import re

from inkreel.narration.spoken.rules import Match, Rule, any_of, stuttered

LETTER_NAMES = {letter: f"{letter.lower()}é" for letter in "BCČDGJPTVŽ"}
LETTER_NAMES |= {letter: f"e{letter.lower()}" for letter in "FLMNRŘSŠ"}
LETTER_NAMES |= {"H": "há", "K": "ká", "Q": "kvé", "W": "dvojvé", "X": "iks", "Y": "ypsilon"}
LETTER_NAMES["Z"] = "zet"
# espeak-ng announces a lone "á" as "dlouhé á", "long a", so a vowel is doubled to lengthen it.
LETTER_NAMES |= {letter: letter.lower() * 2 for letter in "AEOU"}
LETTER_NAMES["I"] = "i"  # doubled, it would be read as a Roman two
# Those with a vowel, which would be taken for words in capitals. espeak-ng spells these itself.
_INITIALISMS = re.compile("AV|CIA|JZD|ODS|OSN|SOS|SMS|UK|USA|USB|WC|ČR|ČSR|ČSSR|SSSR|NDR|DNA|EKG")
# These it reads as a word or as a Roman numeral: "čtyřicet" for XL.
_MISREAD = {"EU", "FBI", "IQ", "AI", "XL", "XXL", "XXXL"}
_SYLLABLE = re.compile(r"[AÁEÉĚIÍOÓUÚŮYÝ]|.[RL].|^P+S+T$|^H+M+$")


def is_initialism(found: Match, shouted: bool) -> bool:
    return bool(_INITIALISMS.fullmatch(found[0])) or not _SYLLABLE.search(found[0])


def _spelt(found: Match) -> str:
    return " ".join(LETTER_NAMES[letter] for letter in found[0])


def _stutter(found: Match) -> str:
    tries, word = re.findall(r"\w+", found[1].lower()), found[2]
    # "Ne-nevím" has a whole syllable, which can be said as it is.
    if any(_SYLLABLE.search(start[1:].upper()) for start in tries):
        return found[0]
    if not all(word.lower().startswith(start) for start in tries):
        return found[0]
    return stuttered(found, word)


STUTTER_RULES: list[Rule] = [
    # C-co, p-p-prosím, k…kdo
    (r"(?<![\w-])((?:[^\W\d_]{1,3}[-…]){1,6})([^\W\d_]{2,30})\b", _stutter)
]
RULES: list[Rule] = [
    # velikost XL
    (rf"\b(?:{any_of(_MISREAD)})\b", _spelt),
    # K. Malý, where the stop would be heard as the end of a sentence
    (rf"(?<!\w)({any_of(LETTER_NAMES)})\. ?(?=[A-ZČŘŠŽ])", lambda m: f"{LETTER_NAMES[m[1]]} "),
]
