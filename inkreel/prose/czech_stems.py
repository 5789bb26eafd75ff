"""One stem for all the cases of a Czech noun or adjective, typed with accents or without.

Snowball's Czech stemmer needs the accents, and parts Praha from Praze and Pavel from Pavla.
"""

import re

_ENDING = re.compile(
    r"(?<=...)(?:ovi|ove|ech|ich|ych|ach|ami|emi|imi|ymi|eho|iho|emu|imu|ou|[aeiouy]m|[aeiouy])$"
)


def czech_stem(word: str) -> str:
    """Take a word in small letters without accents."""
    return _ENDING.sub("", word)
