"""How many tokens a text makes, near enough for budgets and estimates, with no tokeniser."""

import math


def estimate_tokens(text: str) -> int:
    """English makes a token of four characters, and an accented letter is nearly one itself."""
    plain = len(text.encode("ascii", "ignore"))
    return math.ceil(plain / 4 + 0.9 * (len(text) - plain))


def most_tokens(text: str) -> int:
    """Return a count that no prose exceeds."""
    return 2 * estimate_tokens(text) + 32
