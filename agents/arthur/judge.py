"""Judging a draft: the lint first, as it is free, and then a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from agents.arthur.draft import Prose
from agents.arthur.prompt import PromptInputs, context_of
from agents.arthur.story import numbered, one_line, tagged
from inkreel.checks import Outcome
from inkreel.lint import lint
from inkreel.providers.llm.structured_output import InvalidAnswer, ask, listed, said
from inkreel.providers.protocols import LanguageModel, Prompt
from inkreel.text.languages import language_name
from inkreel.text.markup import Span, count_words, paragraphs

CUT_OFF = "cut off"
_MIN_SHARE_OF_LENGTH = 0.5
_EDITOR = """\
You are a novel's editor. Judge a draft, whose paragraphs are numbered.

For each beat, say whether it happens on the page, in whatever words, and in which paragraph; if \
it does not, give the paragraph where it belongs. Then list only faults that would send the \
draft back: pacing that drags or rushes, and telling where the moment should be shown. A good \
draft has none. A character's established way of speaking is no fault. Write in {language}."""


@dataclass(frozen=True)
class DraftProblem:
    rule: str
    message: str
    span: Span | None
    """None if it is the whole draft's."""


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    score: float
    """The lint's; higher is more machine-like."""
    faults: Sequence[DraftProblem] = ()
    stage: int = 0
    """How far the draft came: 1 is whole, 2 long enough, 3 through the lint, 4 past the editor."""

    @property
    def merit(self) -> tuple[float, ...]:
        return self.stage, -len(self.faults) if self.stage == 3 else 0, -self.score


@dataclass(frozen=True)
class JudgeCriteria:
    """What a draft is held to."""

    beats: Sequence[str] = ()
    min_words: int = 0
    wishes: str = ""
    """The owner's, which neither the judge nor a revision may undo."""


class _Beat(BaseModel):
    beat: int
    happens: bool
    paragraph: int


class _Problem(BaseModel):
    kind: Literal["pacing", "telling"]
    first_paragraph: int
    last_paragraph: int
    remedy: str = said("What is wrong, and what to do", 300)


class _Judgement(BaseModel):
    beats: list[_Beat] = listed("One for each beat", 0, 30)
    problems: list[_Problem] = listed("The worst first", 0, 4)


def check_without_a_model(prose: Prose, material: PromptInputs, min_words: int) -> Judgement:
    """The outcome is `UNCHECKED` for a draft that is fit for the editor."""
    report = lint(prose.text, material.language, material.phrases, material.voices)
    if prose.is_cut_off:
        fault = DraftProblem(
            CUT_OFF, "The draft was cut off, and continuing it did not end it.", None
        )
        return Judgement(Outcome.FAILED, report.score, [fault], 0)
    if (words := count_words(prose.text)) < min_words:
        message = f"It has {words:,} words of {material.words:,}. Play each beat as a full scene."
        return Judgement(Outcome.FAILED, report.score, [DraftProblem("length", message, None)], 1)
    if report.passed:
        return Judgement(Outcome.UNCHECKED, report.score, [], 3)
    faults = [
        DraftProblem(
            found.rule, f"“{found.text[:80]}”: {found.message}", Span(found.start, found.end)
        )
        for found in report.findings
        if found.serious
    ]
    return Judgement(Outcome.FAILED, report.score, faults, 2)


def least_words_of(material: PromptInputs) -> int:
    return round(material.words * _MIN_SHARE_OF_LENGTH)


def judge(
    model: LanguageModel, text: str, material: PromptInputs, standard: JudgeCriteria, score: float
) -> Judgement:
    spans, beats = paragraphs(text), standard.beats

    def check(answer: _Judgement) -> None:
        if missing := set(range(1, len(beats) + 1)) - {beat.beat for beat in answer.beats}:
            raise InvalidAnswer(f"It says nothing of the beats {sorted(missing)}.")
        if not all(
            1 <= p.first_paragraph <= p.last_paragraph <= len(spans) for p in answer.problems
        ):
            raise InvalidAnswer(f"A problem's paragraphs must be in order, from 1 to {len(spans)}.")

    draft = "\n\n".join(f"[{number}] {span.of(text)}" for number, span in enumerate(spans, 1))
    known = context_of(material).text("handoff", "characters", "facts", "established")
    known += f"\n\nThe owner asked for this, so it is no fault:\n{standard.wishes}" * bool(
        standard.wishes
    )
    prompt = Prompt(
        _EDITOR.format(language=language_name(material.language)),
        f"{known}\n\n{tagged(draft=draft, beats=numbered(beats) or 'None to check.')}".strip(),
        max_tokens=600 + 40 * len(beats),
    )
    answer = ask(model, prompt, _Judgement, check)
    by_number = {beat.beat: beat for beat in answer.beats}
    faults = [
        DraftProblem(
            "beat",
            f"This beat does not happen, and belongs here: {beat}",
            spans[min(max(by_number[number].paragraph, 1), len(spans)) - 1],
        )
        for number, beat in enumerate(beats, 1)
        if not by_number[number].happens
    ]
    for p in answer.problems:
        span = Span(spans[p.first_paragraph - 1].start, spans[p.last_paragraph - 1].end)
        faults.append(DraftProblem(p.kind, one_line(p.remedy), span))
    return (
        Judgement(Outcome.FAILED, score, faults, 3)
        if faults
        else Judgement(Outcome.PASSED, score, [], 4)
    )
