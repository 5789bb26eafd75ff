"""Leaving characters their own way of speaking."""

from collections.abc import Iterable, Iterator, Sequence

from inkreel.lint.grammar import CONTRAST, Grammar
from inkreel.lint.parsed_text import ParsedText
from inkreel.lint.phrase_matcher import PhraseMatcher
from inkreel.lint.report import Violation


def out_of_character(
    faults: Iterable[Violation], page: ParsedText, voices: Sequence[str], grammar: Grammar | None
) -> Iterator[Violation]:
    """Drop the faults in speech whose words, or whose construction, a voice's description has."""
    described = ParsedText("\n".join(voices), page.language)
    contrasts = bool(grammar and grammar.habits[CONTRAST].search(described.small))
    for fault in faults:
        if voices and page.is_spoken(fault.start):
            if fault.rule == CONTRAST.rule and contrasts:
                continue
            said = PhraseMatcher([page.text[fault.start : fault.end]], page.language)
            if any(said.find(described.text)):
                continue
        yield fault
