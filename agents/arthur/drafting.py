"""Staging a chapter, and putting words on the page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from agents.arthur.context import Context, Material, context_of
from agents.arthur.story import bulleted, has_words, one_line, tagged
from inkreel.bookstore.tidying import tidy_chapter
from inkreel.errors import ProviderError
from inkreel.prose.budget import ending_of, opening_of
from inkreel.prose.languages import language_name
from inkreel.prose.markup import Span, count_words, paragraphs
from inkreel.prose.sentences import split_sentences
from inkreel.providers.asking import ATTEMPTS, Complaint, ask, forget_replies, said
from inkreel.providers.roles import LanguageModel, Prompt

_MOST_CONTINUATIONS = 4
_NEARBY_TOKENS = 800
_WRAPPING = re.compile(r"^\s*(```\w*|</?(chapter|passage|draft|prose)>)\s*$", re.MULTILINE)
_OPENING_REMARK = re.compile(
    r"\A\s*(#[^\n]*|\W*(chapter|kapitola) \d+([:.][^\n]{0,80})?\W*"
    r"|(sure|certainly|here is|here's|zde je|tady je)[^\n]{0,120}:)[ \t]*\n",
    re.IGNORECASE,
)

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


def stage(model: LanguageModel, material: Material) -> str:
    """Return the director's treatment. The director is told no secret, so it can be shown."""

    def check(treatment: _Treatment) -> None:
        if empty := [field for field, text in treatment if not has_words(text)]:
            raise Complaint(f"It leaves {', '.join(empty)} empty.")

    known = context_of(material).text("handoff", "scene_state", "characters", "lore", "beats")
    prompt = Prompt(
        _DIRECTOR.format(language=language_name(material.language)),
        f"{known}\n\nStage these beats, as {material.plan.viewpoint or 'the hero'} lives them.",
        most_tokens=800,
    )
    treatment = ask(model, prompt, _Treatment, check)
    return bulleted(f"{f.replace('_', ' ').capitalize()}: {one_line(t)}" for f, t in treatment)


def write_chapter(model: LanguageModel, material: Material) -> Prose:
    return _write(model, material, "", material.words)


def write_beat(model: LanguageModel, material: Material, *, is_final: bool) -> Prose:
    """The material holds one beat, and the chapter so far as its previous text."""
    ending = "Then end the chapter." if is_final else "Stop when it has happened: more follows."
    task = f"Write only the part with this beat, straight on from the previous ending. {ending}"
    return _write(model, material, task, material.words)


def rewrite_chapter(model: LanguageModel, material: Material, text: str, notes: str) -> Prose:
    task = "Rewrite the draft, whole, as the notes ask. Keep all that they do not touch."
    words = max(material.words, count_words(text))
    return _write(model, material, f"{tagged(draft=text, notes=notes)}\n\n{task}", words)


def rewrite_passage(
    model: LanguageModel, material: Material, text: str, span: Span, notes: str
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
    prose = _write(model, material, f"{shown}\n\n{task}", count_words(span.of(text)) + 400)
    around = {*_paragraphs(text[: span.start]), *_paragraphs(text[span.end :])}
    return Prose(_without_repeats(prose.text, around) or span.of(text), prose.is_cut_off)


def joined(parts: Sequence[str]) -> str:
    return "\n\n".join(part.strip() for part in parts if part.strip())


def _write(model: LanguageModel, material: Material, task: str, words: int) -> Prose:
    context = context_of(material)
    # Twice the length asked for; an English word is 1.4 tokens, and a Czech one about 2.6.
    room = round(words * (2.8 if material.language == "en" else 5.2)) + 200
    prose = _reply(model, context, task, room)
    for _ in range(_MOST_CONTINUATIONS):
        if not prose.is_cut_off:
            break
        kept = _whole_sentences(prose.text, material.language)
        go_on = (
            f"Your answer was cut off after {count_words(kept):,} words. Go on from its last "
            "sentence, repeating nothing, and bring it to its end."
        )
        so_far = tagged(written_so_far=ending_of(kept, material.tokens // 2))
        more = _reply(model, context, joined([task, so_far, go_on]), room)
        new = _without_repeats(more.text, set(_paragraphs(kept)))
        prose = Prose(joined([kept, new]), more.is_cut_off or not new)
    return prose


def _reply(model: LanguageModel, context: Context, task: str, room: int) -> Prose:
    complaint, refused = "", []
    for attempt in range(1, ATTEMPTS + 1):
        text = joined([context.text(), task, complaint])
        prompt = Prompt(context.instructions, text, room, effort="medium", temperature=0.9)
        reply = model.reply(prompt)
        bare = _WRAPPING.sub("", reply.text)
        while (shorter := _OPENING_REMARK.sub("", bare)) != bare:
            bare = shorter
        if has_words(bare) and not bare.lstrip().startswith('{"'):
            return Prose(tidy_chapter(bare), reply.is_cut_off)
        complaint = f"Your answer {attempt} held no prose. Answer with the prose alone."
        refused.append(prompt)
    forget_replies(model, refused)
    raise ProviderError(
        f"{model.name} wrote no prose in {ATTEMPTS} attempts. Choose another model."
    )


def _whole_sentences(text: str, language: str) -> str:
    sentences = split_sentences(text, language)
    starts = [sentence.span.start for sentence in sentences[1:] if sentence.can_open_scene]
    return text[: starts[-1]].rstrip() if starts else text


def _paragraphs(text: str) -> list[str]:
    return [span.of(text) for span in paragraphs(text)]


def _without_repeats(text: str, written: set[str]) -> str:
    """Short lines, such as "No.", may well come twice."""
    return joined([p for p in _paragraphs(text) if len(p) < 40 or p not in written])
