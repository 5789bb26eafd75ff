"""Craft guides: fitting them into a prompt, and editing the list of notes in one."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from inkreel.text.tokens import divide_tokens, estimate_tokens, opening_of

_NOTES_HEADINGS = {"en": "## Notes from feedback", "cs": "## Poznámky ze zpětné vazby"}
_BULLET = re.compile(r"^- (.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)
_SECTION = re.compile(r"\n(?=#{1,2} )")


class Layer(StrEnum):
    """From general to particular."""

    RULES = "rules"
    LANGUAGE = "language"
    GENRE = "genre"
    SERIES = "series"
    BOOK = "book"


@dataclass(frozen=True)
class Guide:
    layer: Layer
    text: str


def fit_guides(guides: Sequence[Guide], tokens: int) -> tuple[str, bool]:
    """Return the guides cut to the budget, notes first, and whether any was shortened."""
    sections = [_notes_first(guide.text) for guide in guides]
    needs = [sum(estimate_tokens(section) + 1 for section in own) for own in sections]
    shares = divide_tokens(needs, tokens - 10 * len(guides))
    layers = []
    for guide, own, need, share in zip(guides, sections, needs, shares, strict=True):
        text = guide.text.strip() if share == need else opening_of("\n".join(own), share)
        if text:
            layers.append(f'<guide layer="{guide.layer}">\n{text}\n</guide>')
    return "\n".join(layers), shares != needs


def notes_in(text: str) -> list[str]:
    """Return the bullets under the notes heading, whoever wrote them."""
    sections = (s for s in _SECTION.split(f"\n{text}") if _is_notes(s))
    bullets = (bullet for section in sections for bullet in _BULLET.findall(section))
    return [" ".join(bullet.split()) for bullet in bullets]


def with_note(text: str, note: str, language: str) -> str:
    if note in notes_in(text):
        return text
    sections = _SECTION.split(f"\n{text}")
    for index, section in enumerate(sections):
        if _is_notes(section):
            sections[index] = f"{section.rstrip()}\n- {note}\n"
            return "\n".join(sections)[1:]
    heading = _NOTES_HEADINGS.get(language, _NOTES_HEADINGS["en"])
    return f"{text.rstrip()}\n\n{heading}\n\n- {note}\n".lstrip("\n")


def without_note(text: str, note: str) -> str:
    line = re.compile(rf"^- {re.escape(note)}[ \t]*(\n(?![ \t]+\S)|\Z)", re.MULTILINE)
    sections = _SECTION.split(f"\n{text}")
    return "\n".join(line.sub("", s) if _is_notes(s) else s for s in sections)[1:]


def _is_notes(section: str) -> bool:
    heading = section.partition("\n")[0]
    return unicodedata.normalize("NFKC", heading).strip() in _NOTES_HEADINGS.values()


def _notes_first(text: str) -> list[str]:
    sections = [section for section in _SECTION.split(f"\n{text}") if section.strip()]
    return sorted(sections, key=lambda section: not _is_notes(section))
