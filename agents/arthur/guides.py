"""The craft layers in a prompt, and the notes that Arthur keeps in them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from inkreel.text.token_budget import opening_of, shares_of
from inkreel.text.tokens import estimate_tokens

_NOTES_HEADINGS = {"en": "## Notes from feedback", "cs": "## Poznámky ze zpětné vazby"}
_POINT = re.compile(r"^- (.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)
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


def fitted_guides(guides: Sequence[Guide], tokens: int) -> tuple[str, bool]:
    """Return the layers, and whether any was shortened: ends go, and notes stay."""
    sections = [_notes_first(guide.text) for guide in guides]
    needs = [sum(estimate_tokens(section) + 1 for section in own) for own in sections]
    shares = shares_of(needs, tokens - 10 * len(guides))
    layers = []
    for guide, own, need, share in zip(guides, sections, needs, shares, strict=True):
        text = guide.text.strip() if share == need else opening_of("\n".join(own), share)
        layers += [f'<guide layer="{guide.layer}">\n{text}\n</guide>'] if text else []
    return "\n".join(layers), shares != needs


def notes_in(text: str) -> list[str]:
    """Return the points under the heading for notes, whoever wrote them."""
    sections = (s for s in _SECTION.split(f"\n{text}") if _is_notes(s))
    points = (point for section in sections for point in _POINT.findall(section))
    return [" ".join(point.split()) for point in points]


def with_note(text: str, note: str, language: str) -> str:
    if note in notes_in(text):
        return text
    sections = _SECTION.split(f"\n{text}")
    if not any(map(_is_notes, sections)):
        heading = _NOTES_HEADINGS.get(language, _NOTES_HEADINGS["en"])
        return f"{text.rstrip()}\n\n{heading}\n\n- {note}\n".lstrip("\n")
    index = next(index for index, section in enumerate(sections) if _is_notes(section))
    sections[index] = f"{sections[index].rstrip()}\n- {note}\n"
    return "\n".join(sections)[1:]


def without_note(text: str, note: str) -> str:
    line = re.compile(rf"^- {re.escape(note)}[ \t]*(\n(?![ \t]+\S)|\Z)", re.MULTILINE)
    sections = _SECTION.split(f"\n{text}")
    return "\n".join(line.sub("", s) if _is_notes(s) else s for s in sections)[1:]


def _is_notes(section: str) -> bool:
    return (
        unicodedata.normalize("NFKC", section.partition("\n")[0]).strip()
        in _NOTES_HEADINGS.values()
    )


def _notes_first(text: str) -> list[str]:
    sections = [section for section in _SECTION.split(f"\n{text}") if section.strip()]
    return sorted(sections, key=lambda section: not _is_notes(section))
