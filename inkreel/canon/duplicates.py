"""Whether two names are likely one entity's, and whether two claims state one fact."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Protocol

from inkreel.canon.predicates import Predicates
from inkreel.canon.rules import canonical_claim
from inkreel.canon.values import agree
from inkreel.canon.words import words

_FILLER_WORDS = frozenset(words("the a an of mr mrs ms miss dr sir pan paní slečna"))
_GENDERED_TITLES = frozenset(words("mr mrs ms miss pan paní slečna"))
_MIN_SIMILARITY = 0.85
_MIN_MISSPELT_LETTERS = 6


def find_duplicate_names(
    names: Mapping[int, Sequence[str]], new: Collection[int]
) -> Iterator[tuple[int, int]]:
    """Yield each pair, the older first, of which one is `new` and the names are nearly the same."""
    forms = {id_: [words(name) for name in own] for id_, own in names.items()}
    starting: dict[str, set[int]] = defaultdict(set)
    for id_, own in forms.items():
        for word in {word for form in own for word in form} - _FILLER_WORDS:
            starting[word[:3]].add(id_)
    pairs = set()
    for id_ in new:
        for form in forms[id_]:
            groups = (starting[word[:3]] for word in form if word not in _FILLER_WORDS)
            for other in set().union(*groups) - {id_}:
                if any(_are_alike(form, theirs) for theirs in forms[other]):
                    pairs.add((min(id_, other), max(id_, other)))
    # "Weir" beside three Weirs is a family's name, and no sign of a double.
    partners = Counter(id_ for pair in pairs for id_ in pair)
    yield from sorted(pair for pair in pairs if max(partners[id_] for id_ in pair) < 3)


def are_alike(name: str, other: str) -> bool:
    """Say whether a reader takes the two for one: a name and its longer form, or a misspelling."""
    return _are_alike(words(name), words(other))


def _are_alike(a: list[str], b: list[str]) -> bool:
    ours, theirs = set(a) - _FILLER_WORDS, set(b) - _FILLER_WORDS
    titles = [_GENDERED_TITLES.intersection(form) for form in (a, b)]
    if not (ours and theirs) or (all(titles) and titles[0] != titles[1]):
        return False
    if ours <= theirs or theirs <= ours:
        return not any(map(str.isdigit, ours ^ theirs))
    if len(ours - theirs) != 1 or len(theirs - ours) != 1:
        return False
    short, long = sorted([*(ours ^ theirs)], key=len)
    if len(long) < _MIN_MISSPELT_LETTERS or not long.isalpha() or long.startswith(short):
        return False  # Daniel and Daniela
    return SequenceMatcher(None, short, long).ratio() >= _MIN_SIMILARITY


class ClaimValue(Protocol):
    @property
    def predicate(self) -> str: ...

    @property
    def value(self) -> str: ...


def share_predicate(
    first: ClaimValue, second: ClaimValue, language: str, predicates: Predicates
) -> bool:
    keys = {canonical_claim(s.predicate, s.value, language, predicates)[0] for s in (first, second)}
    return len(keys) == 1


def say_the_same(
    first: ClaimValue, second: ClaimValue, language: str, predicates: Predicates
) -> bool:
    (key, value), (other_key, other) = (
        canonical_claim(said.predicate, said.value, language, predicates)
        for said in (first, second)
    )
    return key == other_key and agree(value, other, language, predicates.find(key))
