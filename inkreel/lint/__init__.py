"""Finding the faults of machine prose, with no model."""

from inkreel.lint.checker import FAILING_SCORE, has_own_rules, is_bannable, lint
from inkreel.lint.report import LintFinding, LintReport
from inkreel.lint.word_lists import filter_words

__all__ = [
    "FAILING_SCORE",
    "LintFinding",
    "LintReport",
    "filter_words",
    "has_own_rules",
    "is_bannable",
    "lint",
]
