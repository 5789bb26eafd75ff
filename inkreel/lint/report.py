"""The lint's results: a rule's violations, and the findings and report made of them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LintFinding:
    rule: str
    start: int
    end: int
    line: int
    column: int
    """Lines and columns count from 1."""
    text: str
    message: str
    serious: bool
    """Whether it is among the reasons why the text failed."""


@dataclass(frozen=True)
class LintReport:
    score: float
    """Points for each 1,000 words. Higher is more machine-like."""
    passed: bool
    findings: tuple[LintFinding, ...]
    failures: tuple[str, ...]


@dataclass(frozen=True)
class Violation:
    """A finding as a rule gives it, placed in the text without markup."""

    rule: str
    start: int
    end: int
    message: str
    points: float
    failure: str = ""
    """Why it fails the text whatever the score, if it does."""
