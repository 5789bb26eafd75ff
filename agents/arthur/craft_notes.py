"""Prompts that turn the owner's feedback into craft notes, and review the banned phrases."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from agents.arthur.guides import Layer
from agents.formatting import bulleted, has_words, numbered, one_line, tagged, unique_lines
from inkreel.providers.llm.structured_output import InvalidAnswer, ask, list_field, text_field
from inkreel.providers.protocols import LanguageModel, Prompt
from inkreel.text.languages import language_name

MAX_NOTES_IN_A_LAYER = 12
_MIN_USES = 2

_NOTES_INSTRUCTIONS = """\
You are a novelist who turns the owner's feedback into lasting craft notes, in {language}. A note \
is one instruction for all later chapters. Feedback that only corrects one spot gives no note. \
A note says how to write, and never tells what happens: it is read for earlier chapters too.

File each note at the narrowest layer that holds it: book (this book's people and tone), \
series (its world and voice), genre (all {genre} books), language (all prose in {language}), or \
rules (how any series is built). Where one of your numbered notes covers the same ground or says \
the opposite, write one note in its place and give its number in `replaces`; the newest feedback \
wins. Repeat nothing that the owner's own notes say."""
_REVIEW_INSTRUCTIONS = """\
You keep a list of stock phrases that a novelist who writes in {language} must avoid. Review it \
against the recent drafts. In `add`, give phrases of two to six words that the drafts lean on as \
tics or clichés, exactly as they stand there; never a name, or plain words that any story needs. \
In `remove`, give listed phrases that good prose cannot do without. Either may be empty."""


@dataclass(frozen=True)
class ProposedNote:
    layer: Layer
    text: str
    replaces: tuple["ProposedNote", ...] = ()


class _Note(BaseModel):
    note: str = text_field("One or two sentences", 300)
    layer: Layer
    replaces: list[int] = list_field("Numbers of your notes", 0, MAX_NOTES_IN_A_LAYER)


class _Notes(BaseModel):
    notes: list[_Note] = list_field("What the feedback teaches", 0, 6)


class _Review(BaseModel):
    add: list[str] = list_field("Phrases", 0, 15)
    remove: list[str] = list_field("Phrases", 0, 10)


def derive_notes(
    model: LanguageModel,
    feedback: Sequence[str],
    arthurs_notes: Sequence[ProposedNote],
    owners_notes: Sequence[str],
    *,
    language: str,
    genre: str,
) -> list[ProposedNote]:
    """Return the notes that the feedback teaches. They may replace only Arthur's own notes."""

    def check(answer: _Notes) -> None:
        replaced = {number for note in answer.notes for number in note.replaces}
        if unknown := replaced - set(range(1, len(arthurs_notes) + 1)):
            raise InvalidAnswer(f"You have no notes with the numbers {sorted(unknown)}.")
        kept = [note.layer for n, note in enumerate(arthurs_notes, 1) if n not in replaced]
        for layer in {note.layer for note in answer.notes}:
            count = kept.count(layer) + [note.layer for note in answer.notes].count(layer)
            if count > MAX_NOTES_IN_A_LAYER:
                raise InvalidAnswer(f"The layer {layer} would have {count} notes. Merge some.")

    text = tagged(
        your_notes=numbered(f"({note.layer}) {note.text}" for note in arthurs_notes) or "None yet.",
        owners_notes=bulleted(owners_notes),
        feedback=bulleted(feedback),
    )
    instructions = _NOTES_INSTRUCTIONS.format(language=language_name(language), genre=genre)
    notes = []
    for note in ask(model, Prompt(instructions, text, 1200), _Notes, check).notes:
        replaced = tuple(arthurs_notes[number - 1] for number in note.replaces)
        notes.append(ProposedNote(note.layer, one_line(note.note), replaced))
    return [note for note in notes if has_words(note.text)]


def review_phrases(
    model: LanguageModel, drafts: str, phrases: Sequence[str], language: str
) -> tuple[list[str], list[str]]:
    """Return what to add and what to remove. A phrase is added only if the drafts repeat it."""
    text = tagged(phrases="; ".join(phrases), drafts=drafts)
    prompt = Prompt(_REVIEW_INSTRUCTIONS.format(language=language_name(language)), text, 800)
    review, words = ask(model, prompt, _Review), _spaced_words(drafts)
    add = [
        phrase
        for phrase in unique_lines(review.add)
        if 2 <= len(phrase.split()) <= 6 and words.count(_spaced_words(phrase)) >= _MIN_USES
    ]
    return add, list(unique_lines(review.remove))


def _spaced_words(text: str) -> str:
    return "".join(f" {word} " for word in re.findall(r"\w+", text.casefold()))
