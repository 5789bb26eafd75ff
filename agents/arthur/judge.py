"""Judging a draft: the lint first, as it is free, and then a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from agents.arthur.draft import Prose
from agents.arthur.prompt import PromptInputs, build_prompt
from agents.formatting import numbered, one_line, tagged
from inkreel.checks import Outcome
from inkreel.lint.checker import lint
from inkreel.providers.llm.structured_output import InvalidAnswer, ask, list_field, text_field
from inkreel.providers.protocols import LanguageModel, Prompt
from inkreel.text.languages import language_name
from inkreel.text.markup import Span, count_words, paragraphs

CUT_OFF = "cut off"
_CUT_SHORT, _WHOLE, _LONG_ENOUGH, _PASSED_LINT, _PASSED_EDITOR = range(5)
_EDITOR_INSTRUCTIONS = """\
You are a novel's editor. Judge a draft, whose paragraphs are numbered.

For each beat, say whether it happens on the page, in whatever words, and in which paragraph; if \
it does not, give the paragraph where it belongs. Then list only faults that would send the \
draft back: pacing that drags or rushes, and telling where the moment should be shown. A good \
draft has none. A character's established way of speaking is no fault. Write in {language}."""


@dataclass(frozen=True)
class DraftProblem:
    rule: str
    message: str
    span: Span | None = None
    """None if it concerns the whole draft."""


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    score: float
    """The lint's score; higher is more machine-like."""
    problems: Sequence[DraftProblem] = ()
    stage: int = _CUT_SHORT
    """The last check that the draft passed."""

    @property
    def rank(self) -> tuple[float, ...]:
        """A sort key: the better draft has the higher rank."""
        editors_problems = len(self.problems) if self.stage == _PASSED_LINT else 0
        return self.stage, -editors_problems, -self.score


@dataclass(frozen=True)
class JudgeCriteria:
    beats: Sequence[str] = ()
    min_words: int = 0
    wishes: str = ""
    """The owner's feedback, which neither the judge nor a revision may undo."""


class _Beat(BaseModel):
    beat: int
    happens: bool
    paragraph: int


class _Problem(BaseModel):
    kind: Literal["pacing", "telling"]
    first_paragraph: int
    last_paragraph: int
    remedy: str = text_field("What is wrong, and what to do", 300)


class _EditorsAnswer(BaseModel):
    beats: list[_Beat] = list_field("One for each beat", 0, 30)
    problems: list[_Problem] = list_field("The worst first", 0, 4)


def check_without_a_model(prose: Prose, inputs: PromptInputs, min_words: int) -> Judgement:
    """Check that the draft is whole, long enough and passes the lint. If so, it is `UNCHECKED`."""
    report = lint(prose.text, inputs.language, inputs.phrases, inputs.voices)
    if prose.is_cut_off:
        message = "The draft was cut off, and continuing it did not end it."
        return Judgement(Outcome.FAILED, report.score, [DraftProblem(CUT_OFF, message)], _CUT_SHORT)
    if (words := count_words(prose.text)) < min_words:
        message = f"It has {words:,} words of {inputs.words:,}. Play each beat as a full scene."
        return Judgement(Outcome.FAILED, report.score, [DraftProblem("length", message)], _WHOLE)
    if report.passed:
        return Judgement(Outcome.UNCHECKED, report.score, [], _PASSED_LINT)
    problems = [
        DraftProblem(f.rule, f"“{f.text[:80]}”: {f.message}", Span(f.start, f.end))
        for f in report.findings
        if f.serious
    ]
    return Judgement(Outcome.FAILED, report.score, problems, _LONG_ENOUGH)


def judge(
    model: LanguageModel, text: str, inputs: PromptInputs, criteria: JudgeCriteria, score: float
) -> Judgement:
    """Ask the editor model whether every beat happens, and about pacing and telling."""
    spans, beats = paragraphs(text), criteria.beats

    def check(answer: _EditorsAnswer) -> None:
        if missing := set(range(1, len(beats) + 1)) - {beat.beat for beat in answer.beats}:
            raise InvalidAnswer(f"It says nothing of the beats {sorted(missing)}.")
        last = len(spans)
        if not all(1 <= p.first_paragraph <= p.last_paragraph <= last for p in answer.problems):
            raise InvalidAnswer(f"A problem's paragraphs must be in order, from 1 to {last}.")

    draft = "\n\n".join(f"[{number}] {span.of(text)}" for number, span in enumerate(spans, 1))
    known = build_prompt(inputs).text("handoff", "characters", "facts", "established")
    if criteria.wishes:
        known += f"\n\nThe owner asked for this, so it is no fault:\n{criteria.wishes}"
    prompt = Prompt(
        _EDITOR_INSTRUCTIONS.format(language=language_name(inputs.language)),
        f"{known}\n\n{tagged(draft=draft, beats=numbered(beats) or 'None to check.')}".strip(),
        max_tokens=600 + 40 * len(beats),
    )
    answer = ask(model, prompt, _EditorsAnswer, check)
    by_number = {beat.beat: beat for beat in answer.beats}
    problems = []
    for number, beat in enumerate(beats, 1):
        if not by_number[number].happens:
            paragraph = min(max(by_number[number].paragraph, 1), len(spans))
            message = f"This beat does not happen, and belongs here: {beat}"
            problems.append(DraftProblem("beat", message, spans[paragraph - 1]))
    for p in answer.problems:
        span = Span(spans[p.first_paragraph - 1].start, spans[p.last_paragraph - 1].end)
        problems.append(DraftProblem(p.kind, one_line(p.remedy), span))
    if problems:
        return Judgement(Outcome.FAILED, score, problems, _PASSED_LINT)
    return Judgement(Outcome.PASSED, score, [], _PASSED_EDITOR)
