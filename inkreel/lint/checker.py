"""Running the rules, and weighing what they find into a verdict."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from inkreel.lint import monotony_rules, word_rules
from inkreel.lint.character_voices import out_of_character
from inkreel.lint.czech import CZECH
from inkreel.lint.english import ENGLISH
from inkreel.lint.parsed_text import ParsedText
from inkreel.lint.report import LintFinding, LintReport, Violation
from inkreel.lint.source_positions import line_starts
from inkreel.lint.summary_rule import summaries
from inkreel.text.words import COMPOUND_WORD

FAILING_SCORE = 13
_GRAMMARS = {"en": ENGLISH, "cs": CZECH}
# One mannerism is a style, and people talk in clichés: neither can fail a text alone.
_MAX_FROM_ONE_RULE = 6
_UNLIMITED_RULE = "stock-phrase"
_SPEECH_SHARE = 0.5
_LONGEST_PHRASE = 12
# A revision that only just passed would fail again on one new slip.
_SCORE_TO_REVISE_TO = FAILING_SCORE / 2


def has_own_rules(language: str) -> bool:
    """Other languages are checked only for listed phrases, rhythm and repetition."""
    return language in _GRAMMARS


def is_bannable(phrase: str, language: str) -> bool:
    """Say no to a whole sentence, and to words such as "of the", which would fail every text."""
    words = COMPOUND_WORD.findall(phrase.lower().replace("’", "'"))
    common = _GRAMMARS[language].function_words if has_own_rules(language) else frozenset()
    return len(words) <= _LONGEST_PHRASE and not common.issuperset(words)


def lint(
    text: str, language: str, phrases: Sequence[str], voices: Sequence[str] = ()
) -> LintReport:
    """Judge a chapter's Markdown. `voices` describe how its characters are known to speak."""
    page = ParsedText(text, language)
    found = _faults(page, phrases)
    faults = _weighed(page, list(out_of_character(found, page, voices, _GRAMMARS.get(language))))
    score = round(sum(fault.points for fault in faults) / page.thousands, 2)
    failures = list(dict.fromkeys(fault.failure for fault in faults if fault.failure))
    serious = {fault for fault in faults if fault.failure}
    if score >= FAILING_SCORE:
        serious |= _worst(page, faults, (score - _SCORE_TO_REVISE_TO) * page.thousands)
        failures.append(f"Its score is {score:.1f}, and a text fails from {FAILING_SCORE} up.")
    starts = line_starts(text)
    findings = []
    for fault in sorted(faults, key=lambda fault: (fault.start, fault.end)):
        start, end = page.in_source(fault.start, fault.end)
        line = bisect_right(starts, start)
        place = start, end, line, start - starts[line - 1] + 1
        findings.append(
            LintFinding(fault.rule, *place, text[start:end], fault.message, fault in serious)
        )
    return LintReport(score, not failures, tuple(findings), tuple(failures))


def _faults(page: ParsedText, phrases: Sequence[str]) -> Iterator[Violation]:
    grammar = _GRAMMARS.get(page.language)
    yield from word_rules.stock_phrases(page, phrases, grammar)
    yield from monotony_rules.even_lengths(page)
    yield from monotony_rules.same_openings(page)
    yield from monotony_rules.repetitions(page, grammar.function_words if grammar else frozenset())
    if grammar:
        yield from word_rules.filtering(page, grammar)
        yield from word_rules.habits(page, grammar)
        yield from summaries(page, grammar)


def _weighed(page: ParsedText, faults: list[Violation]) -> list[Violation]:
    sources: dict[str | None, list[Violation]] = defaultdict(list)
    for fault in faults:
        if page.is_spoken(fault.start):
            sources[None].append(replace(fault, points=fault.points * _SPEECH_SHARE))
        else:
            sources[fault.rule].append(fault)
    weighed = []
    for rule, group in sources.items():
        share = _MAX_FROM_ONE_RULE * page.thousands / sum(fault.points for fault in group)
        share = 1 if rule == _UNLIMITED_RULE else min(share, 1)
        weighed += [replace(fault, points=fault.points * share) for fault in group]
    return weighed


def _worst(page: ParsedText, faults: list[Violation], points: float) -> set[Violation]:
    """Return the narration's faults in the fewest paragraphs that hold so many points."""
    starts = line_starts(page.text)
    narrated = {f: bisect_right(starts, f.start) for f in faults if not page.is_spoken(f.start)}
    totals: dict[int, float] = defaultdict(float)
    for fault, paragraph in narrated.items():
        totals[paragraph] += fault.points
    chosen = set()
    for paragraph in sorted(totals, key=lambda paragraph: -totals[paragraph]):
        if points > 0:
            chosen.add(paragraph)
            points -= totals[paragraph]
    return {fault for fault, paragraph in narrated.items() if paragraph in chosen}
