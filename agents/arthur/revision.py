"""Revising a draft where it fails, and keeping the best attempt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from agents.arthur.draft import Prose, leaves_out, refuse_spoilers, rewrite_chapter
from agents.arthur.judge import DraftProblem, JudgeCriteria, Judgement, check_without_a_model, judge
from agents.arthur.prompt import PromptInputs, context_of
from agents.arthur.replies import prose_in, without_surroundings
from agents.arthur.story import bulleted, has_words, tagged
from inkreel.checks import Outcome
from inkreel.errors import ProviderError, QuotaSpent
from inkreel.manuscripts.editor_text import tidy_chapter
from inkreel.providers.llm.structured_output import InvalidAnswer, ask, listed
from inkreel.providers.protocols import LanguageModel, Prompt
from inkreel.text.markup import Span, paragraphs
from inkreel.text.tokens import estimate_tokens

MAX_ATTEMPTS = 5
_TASK = """\
The chapter is drafted, and its numbered passages have faults. Rewrite each of them to mend its \
faults, keeping its events, so that it joins the text around it. This time answer in JSON: for \
each passage, its number and its whole new text."""


@dataclass(frozen=True)
class JudgedDraft:
    prose: Prose
    verdict: Judgement
    attempts: int = 1
    trouble: str = ""
    """Why judging or revising stopped early."""


class _Revised(BaseModel):
    passage: int
    text: str


class _Revisions(BaseModel):
    passages: list[_Revised] = listed("One for each number", 1, 200)


def polish(
    writer: LanguageModel,
    editor: LanguageModel,
    first: Prose,
    material: PromptInputs,
    standard: JudgeCriteria,
    on_attempt: Callable[[int], object] = lambda attempt: None,
) -> JudgedDraft:
    """Once there is a draft, a model that fails costs only the polish, and never the draft."""
    drafts: list[JudgedDraft] = []
    prose, trouble = first, ""
    try:
        for attempt in range(1, MAX_ATTEMPTS + 1):
            on_attempt(attempt)
            if drafts:
                prose = _revise(writer, _best(drafts), material, standard, attempt)
            verdict = check_without_a_model(prose, material, standard.min_words)
            drafts.append(JudgedDraft(prose, verdict))
            if verdict.outcome is Outcome.UNCHECKED:
                verdict = judge(editor, prose.text, material, standard, verdict.score)
                drafts[-1] = JudgedDraft(prose, verdict)
            if verdict.outcome is Outcome.PASSED or first.is_cut_off:
                break
    except QuotaSpent:
        raise
    except ProviderError as error:
        trouble = str(error)
    return replace(_best(drafts), attempts=len(drafts), trouble=trouble)


def _best(drafts: Sequence[JudgedDraft]) -> JudgedDraft:
    return max(reversed(drafts), key=lambda draft: draft.verdict.merit)


def _revise(
    model: LanguageModel,
    draft: JudgedDraft,
    material: PromptInputs,
    standard: JudgeCriteria,
    attempt: int,
) -> Prose:
    text, faults = draft.prose.text, draft.verdict.faults
    # The number also makes this a new question, where the last revision was no better.
    notes = f"This is attempt {attempt} of {MAX_ATTEMPTS}."
    notes += f" The owner asked, and it still holds: {standard.wishes}" if standard.wishes else ""
    if any(fault.span is None for fault in faults):
        notes += f"\n{bulleted(fault.message for fault in faults)}"
        return rewrite_chapter(model, material, text, notes)
    passages = _passages(text, faults)

    def texts_of(answer: _Revisions) -> list[str]:
        given = {revised.passage: prose_in(revised.text) for revised in answer.passages}
        return [
            tidy_chapter(without_surroundings(given.get(number, ""), text, span))
            for number, span in enumerate(passages, 1)
        ]

    def check(answer: _Revisions) -> None:
        refuse_spoilers("\n".join(revised.text for revised in answer.passages), material)
        for number, (span, passage) in enumerate(zip(passages, texts_of(answer), strict=True), 1):
            if not has_words(passage) or leaves_out(passage, span.of(text)):
                raise InvalidAnswer(f"It lacks the whole new text of passage {number}.")

    marked = [f'<passage number="{n}">{s.of(text)}</passage>' for n, s in enumerate(passages, 1)]
    listing = "\n".join(
        f"Passage {number}:\n{bulleted(dict.fromkeys(messages))}"
        for number, messages in enumerate(passages.values(), 1)
    )
    context = context_of(material)
    shown = tagged(draft=_replaced(text, list(passages), marked), faults=listing, notes=notes)
    room = 3 * sum(estimate_tokens(span.of(text)) for span in passages) + 1000
    asked = f"{context.text()}\n\n{shown}\n\n{_TASK}"
    prompt = Prompt(context.instructions, asked, room, effort="medium", temperature=0.8)
    new = texts_of(ask(model, prompt, _Revisions, check))
    return Prose(_replaced(text, list(passages), new))


def _passages(text: str, faults: Sequence[DraftProblem]) -> dict[Span, list[str]]:
    """Widen the faults to whole paragraphs, and join those that overlap."""
    spans, found = paragraphs(text), list[tuple[Span, list[str]]]()
    for at, message in sorted((fault.span, fault.message) for fault in faults if fault.span):
        touched = [span for span in spans if span.start < at.end and at.start < span.end]
        whole, messages = Span(touched[0].start, touched[-1].end), [message]
        if found and whole.start < found[-1][0].end:
            earlier, messages = found.pop()
            whole, messages = Span(earlier.start, max(earlier.end, whole.end)), [*messages, message]
        found.append((whole, messages))
    return dict(found)


def _replaced(text: str, spans: Sequence[Span], new: Sequence[str]) -> str:
    for span, passage in zip(reversed(spans), reversed(new), strict=True):
        text = text[: span.start] + passage + text[span.end :]
    return text
