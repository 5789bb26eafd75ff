"""Whether two claims state one fact."""

from typing import Protocol

from inkreel.canon.predicates import Predicates
from inkreel.canon.rules import canonical_claim
from inkreel.canon.values import agree


class ClaimValue(Protocol):
    @property
    def predicate(self) -> str: ...

    @property
    def value(self) -> str: ...


def are_of_one_thing(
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
