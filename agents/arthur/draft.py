"""Staging a chapter, and putting words on the page."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from agents.arthur.prompt import PromptInputs, context_of
from agents.arthur.replies import continued, prose_in, without_surroundings
from agents.arthur.secrecy import refuse_quotation
from agents.arthur.story import bulleted, has_words, one_line, tagged
from inkreel.errors import ProviderError
from inkreel.manuscripts.editor_text import tidy_chapter
from inkreel.providers.llm.structured_output import (
    ATTEMPTS,
    InvalidAnswer,
    ask,
    forget_replies,
    said,
)
from inkreel.providers.protocols import LanguageModel, Prompt
from inkreel.text.languages import language_name
from inkreel.text.markup import Span, count_words
from inkreel.text.token_budget import ending_of, opening_of

_MAX_CONTINUATIONS = 4
_NEARBY_TOKENS = 800
MIN_SHARE = 0.35
"""New text that is shorter than this share of what it replaces has probably left things out."""
_TOO_SHORT_TO_TELL = 60

_DIRECTOR = """\
You are a film director who stages a novel's chapter before it is written. Be concrete and brief, \
and add no event that the beats lack. Write in {language}."""


@dataclass(frozen=True)
class Prose:
    text: str
    is_cut_off: bool = False
    """True only if continuing it failed too."""


class _Treatment(BaseModel):
    who_comes_and_goes: str = said("Who is there, where they stand, who enters and leaves", 600)
    seen_and_heard: str = said("Light, sounds, smells and things to handle", 600)
    where_the_feeling_turns: str = said("From what to what, and at which moment", 500)


def stage(model: LanguageModel, material: PromptInputs) -> str:
    """Return the director's treatment. The director is told no secret, so it can be shown."""

    def check(treatment: _Treatment) -> None:
        if empty := [field for field, text in treatment if not has_words(text)]:
            raise InvalidAnswer(f"It leaves {', '.join(empty)} empty.")

    known = context_of(material).text("handoff", "scene_state", "characters", "lore", "beats")
    prompt = Prompt(
        _DIRECTOR.format(language=language_name(material.language)),
        f"{known}\n\nStage these beats, as {material.plan.viewpoint or 'the hero'} lives them.",
        max_tokens=800,
    )
    treatment = ask(model, prompt, _Treatment, check)
    return bulleted(f"{f.replace('_', ' ').capitalize()}: {one_line(t)}" for f, t in treatment)


def write_chapter(model: LanguageModel, material: PromptInputs) -> Prose:
    return _write(model, material, "", material.words)


def write_beat(model: LanguageModel, material: PromptInputs, *, is_final: bool) -> Prose:
    """The material holds one beat, and the chapter so far as its previous text."""
    ending = "Then end the chapter." if is_final else "Stop when it has happened: more follows."
    task = f"Write only the part with this beat, straight on from the previous ending. {ending}"
    return _write(model, material, task, material.words)


def rewrite_chapter(model: LanguageModel, material: PromptInputs, text: str, notes: str) -> Prose:
    task = "Rewrite the draft, whole, as the notes ask. Keep all that they do not touch."
    task += " They outrank the beats and the length above."
    words = max(material.words, count_words(text))
    return _write(model, material, f"{tagged(draft=text, notes=notes)}\n\n{task}", words, text)


def rewrite_passage(
    model: LanguageModel, material: PromptInputs, text: str, span: Span, notes: str
) -> Prose:
    """Return what is to stand in place of the span."""
    shown = tagged(
        before=ending_of(text[: span.start].strip(), _NEARBY_TOKENS),
        passage=span.of(text),
        after=opening_of(text[span.end :].strip(), _NEARBY_TOKENS // 2),
        notes=notes,
    )
    task = (
        "The chapter is written. Now rewrite only the passage, as the notes ask, so that it joins "
        "what stands before and after it. Answer with the new passage alone."
    )
    old = span.of(text)
    prose = _write(model, material, f"{shown}\n\n{task}", count_words(old) + 400, old)
    return Prose(without_surroundings(prose.text, text, span) or old, prose.is_cut_off)


def leaves_out(new: str, old: str) -> bool:
    words = count_words(old)
    return words >= _TOO_SHORT_TO_TELL and count_words(new) < MIN_SHARE * words


def refuse_spoilers(text: str, material: PromptInputs) -> None:
    known = "\n".join([*material.plan.beats, material.previous_text])
    refuse_quotation(text, [material.concept], known)


def joined(parts: Sequence[str]) -> str:
    return "\n\n".join(part.strip() for part in parts if part.strip())


def _write(
    model: LanguageModel, material: PromptInputs, task: str, words: int, old: str = ""
) -> Prose:
    """`old` is the text that the answer is to replace."""
    # Twice the length asked for; an English word is 1.4 tokens, and a Czech one about 2.6.
    room = round(words * (2.8 if material.language == "en" else 5.2)) + 200
    prose = _reply(model, material, task, room)
    if leaves_out(prose.text, old) and not prose.is_cut_off:
        again = "Your answer was far shorter than the old text. Give all of it, changed or not."
        prose = _reply(model, material, joined([task, again]), room)
    for _ in range(_MAX_CONTINUATIONS):
        if not prose.is_cut_off:
            break
        go_on = (
            f"Your answer was cut off after {count_words(prose.text):,} words. Begin with its last "
            "sentence, whole, and go on from there to the end."
        )
        so_far = tagged(written_so_far=ending_of(prose.text, material.tokens // 2))
        more = _reply(model, material, joined([task, so_far, go_on]), room)
        longer = continued(prose.text, more.text)
        prose = Prose(longer, more.is_cut_off or (longer == prose.text and more.text not in longer))
    return Prose(tidy_chapter(prose.text), prose.is_cut_off)


def _reply(model: LanguageModel, material: PromptInputs, task: str, room: int) -> Prose:
    context, complaint, fault = context_of(material), "", ""
    for attempt in range(1, ATTEMPTS + 1):
        text = joined([context.text(), task, complaint])
        prompt = Prompt(context.instructions, text, room, effort="medium", temperature=0.9)
        reply = model.reply(prompt)
        try:
            refuse_spoilers(reply.text, material)
            if not has_words(prose := prose_in(reply.text, material.plan.title)):
                raise InvalidAnswer("It is not the whole prose, and the prose alone.")
        except InvalidAnswer as refusal:
            forget_replies(model, [prompt])
            complaint = f"Your answer {attempt} was refused. {(fault := str(refusal))}"
        else:
            return Prose(prose, reply.is_cut_off)
    raise ProviderError(
        f"{model.name} wrote nothing usable in {ATTEMPTS} attempts. The last: {fault} "
        "Try again, or choose a stronger model."
    )
