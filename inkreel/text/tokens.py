"""How many tokens a text makes, near enough for budgets and estimates, with no tokeniser."""

import math
import re

# What tokenisers cut a text into before they split it further: `Don`, `'t`, `202`, `7`, `?!`.
_PIECE = re.compile(r"[^\w\s]?[^\W\d]+|\d{1,3}|[^\w\s]+")


def estimate_tokens(text: str) -> int:
    """English makes a token of four characters, and an accented letter is nearly one itself."""
    plain = len(text.encode("ascii", "ignore"))
    return math.ceil(plain / 4 + 0.9 * (len(text) - plain))


def min_tokens(text: str) -> int:
    """Return a count that no prose stays under. A word with an accent is seldom one token."""
    pieces = _PIECE.findall(text)
    accented = sum(not piece.isascii() and piece.isalpha() for piece in pieces)
    return math.floor(0.9 * len(pieces) + 0.5 * accented)


def max_tokens(text: str) -> int:
    """Return a count that no prose exceeds."""
    return 2 * estimate_tokens(text) + 32
