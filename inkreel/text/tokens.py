"""Estimating a text's tokens with no tokeniser, and cutting text to fit a number of them."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable

# What tokenisers cut a text into before they split it further: `Don`, `'t`, `202`, `7`, `?!`.
_PIECE = re.compile(r"[^\w\s]?[^\W\d]+|\d{1,3}|[^\w\s]+")
_BOUNDARY = re.compile(r"\n+|(?<=[.!?…])\s+|(?<=[.!?…][\"”“’»«*])\s+")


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


def first_that_fit(entries: Iterable[str], tokens: int) -> list[str]:
    """Return the leading entries. Only the first is ever shortened."""
    fitting: list[str] = []
    for entry in entries:
        if (size := estimate_tokens(entry) + 1) > tokens:
            return fitting or list(filter(None, [opening_of(entry, tokens)]))
        fitting.append(entry)
        tokens -= size
    return fitting


def opening_of(text: str, tokens: int) -> str:
    if estimate_tokens(text) <= tokens:
        return text
    part = text[: _characters_for(text, tokens)]
    ends = [boundary.start() for boundary in _BOUNDARY.finditer(part)] or [part.rfind(" ")]
    return part[: max(ends[-1], 0)]


def ending_of(text: str, tokens: int) -> str:
    """Return the text's very end, from the start of a sentence."""
    if estimate_tokens(text) <= tokens:
        return text
    part = text[len(text) - _characters_for(text[::-1], tokens) :]
    boundary = _BOUNDARY.search(part.rstrip()) or re.search(r"\s", part)
    return part[boundary.end() if boundary else 0 :]


def divide_tokens(needs: list[int], tokens: int) -> list[int]:
    """Divide the tokens evenly among the needs, passing on what the small ones do not use."""
    shares = [0] * len(needs)
    for served, index in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        shares[index] = min(needs[index], max(tokens, 0) // (len(needs) - served))
        tokens -= shares[index]
    return shares


def _characters_for(text: str, tokens: int) -> int:
    """Return the length of the text's longest opening that has at most so many tokens."""
    lengths = range(1, min(len(text), 4 * tokens) + 1)
    return bisect_right(lengths, tokens, key=lambda length: estimate_tokens(text[:length]))
