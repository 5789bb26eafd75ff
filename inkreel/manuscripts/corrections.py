"""A correction to a manuscript's chapters, as data that finds its place again in a revision."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal

from inkreel.errors import InvalidInput
from inkreel.manuscripts import chapter_edits
from inkreel.manuscripts.manuscript import Manuscript, ManuscriptChapter
from inkreel.text.markup import count_words

Kind = Literal["rename", "split", "merge", "drop"]

_OPENING_WORDS = 60
_MIN_SIMILARITY = 0.6


@dataclass(frozen=True)
class Correction:
    """A merge joins its chapter to the one before. Indices only decide between equal texts."""

    kind: Kind
    index: int
    title: str
    opening: str
    words: int
    new_title: str | None = None
    """None in a split at a paragraph that is the title."""
    keep_title: bool = False
    paragraph: str = ""
    paragraph_index: int = 0


def correction_of(
    manuscript: Manuscript,
    kind: Kind,
    index: int,
    *,
    new_title: str | None = None,
    keep_title: bool = False,
    paragraph_index: int = 0,
) -> Correction:
    """Describe a correction of this chapter, and refuse one that cannot be made."""
    chapter = manuscript.chapters[index]
    opening, words = _opening(chapter.text), count_words(chapter.text)
    correction = Correction(kind, index, chapter.title, opening, words, new_title, keep_title)
    if kind == "split":
        place = chapter_edits.places_to_split(chapter)[paragraph_index]
        paragraph = _opening(place.of(chapter.text))
        correction = replace(correction, paragraph=paragraph, paragraph_index=paragraph_index)
    _apply(manuscript, correction, index)
    return correction


def apply_corrections(
    manuscript: Manuscript, corrections: Iterable[Correction]
) -> tuple[Manuscript, int]:
    """Apply, in order, the corrections that still fit the text, and count them."""
    applied = 0
    for correction in corrections:
        scores = [_score(chapter, correction) for chapter in manuscript.chapters]
        if (index := _best_index(scores, correction.index)) is None:
            continue
        try:
            manuscript = _apply(manuscript, correction, index)
        except InvalidInput:  # the author has since fixed the file, or this is a part of it
            continue
        applied += 1
    return manuscript, applied


def _apply(manuscript: Manuscript, correction: Correction, index: int) -> Manuscript:
    if correction.kind == "rename":
        return chapter_edits.rename_chapter(manuscript, index, correction.new_title or "")
    if correction.kind == "drop":
        return chapter_edits.drop_chapter(manuscript, index)
    if correction.kind == "merge":
        if index == 0:
            raise InvalidInput("The first chapter has none before it to join.")
        return chapter_edits.merge_with_next(
            manuscript, index - 1, keep_title=correction.keep_title
        )
    chapter = manuscript.chapters[index]
    places = chapter_edits.places_to_split(chapter)
    scores = [_similarity(correction.paragraph, place.of(chapter.text)) for place in places]
    if (found := _best_index(scores, correction.paragraph_index)) is None:
        raise InvalidInput("The chapter no longer has that paragraph.")
    return chapter_edits.split_chapter(manuscript, index, places[found], correction.new_title)


def _score(chapter: ManuscriptChapter, correction: Correction) -> float:
    is_namesake = chapter.title == correction.title
    if correction.kind in ("drop", "rename") and not is_namesake:
        return 0
    if correction.kind == "drop" and count_words(chapter.text) > 2 * correction.words:
        return 0  # a stub that has since been written
    similarity = _similarity(correction.opening, chapter.text)
    if correction.kind == "split" and is_namesake:
        return max(similarity, _MIN_SIMILARITY)  # its paragraph has yet to be found
    return similarity


def _best_index(scores: list[float], near: int) -> int | None:
    fitting = (index for index, score in enumerate(scores) if score >= _MIN_SIMILARITY)
    return max(fitting, key=lambda index: (scores[index], -abs(index - near)), default=None)


def _similarity(opening: str, text: str) -> float:
    return SequenceMatcher(None, opening.split(), _opening(text).split()).ratio()


def _opening(text: str) -> str:
    return " ".join(text.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS])
