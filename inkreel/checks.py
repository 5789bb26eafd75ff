"""The result of checking that something works."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNCHECKED = "could not check"


@dataclass(frozen=True)
class Check:
    name: str
    outcome: Outcome
    detail: str
    """What was found and, unless it passed, the remedy."""
