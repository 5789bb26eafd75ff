"""How alike two texts are, by the words and the runs of words that they share."""

import re
from collections import Counter
from collections.abc import Sequence

from inkreel.text.words import WORD


def overlap(a: str, b: str, run_words: int = 3) -> float:
    """Return how much of the shorter text is in the longer, from 0 to 1."""
    ours, theirs = _phrases(a, run_words), _phrases(b, run_words)
    return len(ours & theirs) / min(len(ours), len(theirs))


def shared_text(a: str, b: str) -> float:
    """As `overlap`, by runs of five words: a long book has many of any story's runs of three."""
    return overlap(a, b, run_words=5)


def shared_vocabulary(a: str, b: str) -> float:
    """Return how many of the shorter text's longer words are in the other, from 0 to 1."""
    ours, theirs = (set(re.findall(r"[^\W_]{4,}", text.casefold())) for text in (a, b))
    return len(ours & theirs) / max(min(len(ours), len(theirs)), 1)


def match_texts(old: Sequence[str], new: Sequence[str], min_share: float) -> list[int | None]:
    """Return, for each new text, the old one that it is a revision of, if any.

    Two texts match when at least `min_share` of the longer is in the other.
    """
    matches: list[int | None] = [None] * len(new)
    unclaimed: dict[str, list[int]] = {}
    for index, text in enumerate(old):
        unclaimed.setdefault(text, []).append(index)
    for index, text in enumerate(new):
        if same := unclaimed.get(text):
            matches[index] = chosen = index if index in same else same[0]
            same.remove(chosen)

    phrases = {index: _phrases(old[index]) for same in unclaimed.values() for index in same}
    holders: dict[int, list[int]] = {}
    for index, held in phrases.items():
        for phrase in held:
            holders.setdefault(phrase, []).append(index)
    ranked = []
    for index in (n for n, match in enumerate(matches) if match is None and phrases):
        ours = _phrases(new[index])
        shared = Counter(other for phrase in ours for other in holders.get(phrase, ()))
        for other, count in shared.items():
            similarity = count / max(len(ours), len(phrases[other]))
            if similarity >= min_share:
                ranked.append((-similarity, abs(index - other), index, other))
    for *_, index, other in sorted(ranked):
        if matches[index] is None and other not in matches:
            matches[index] = other
    return matches


def _phrases(text: str, length: int = 3) -> set[int]:
    words = [""] * (length - 1) + [*WORD.findall(text.casefold()), ""]
    return set(map(hash, zip(*(words[n:] for n in range(length)), strict=False)))
