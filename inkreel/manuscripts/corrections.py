"""The author's corrections to how a manuscript was cut into chapters. Indices count from 0.

A `Correction` is data, and finds its place again in a revised manuscript.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal

from inkreel.errors import InvalidInput
from inkreel.manuscripts.manuscript import Manuscript, ManuscriptChapter, Skipped
from inkreel.text import markup
from inkreel.text.markup import SCENE_BREAK, Span, count_words, paragraphs, plain

CorrectionKind = Literal["rename", "split", "merge", "drop"]

_OPENING_WORDS = 60
_MIN_SIMILARITY = 0.6
_EXCERPT_CHARACTERS = 80
_MAX_TITLE_CHARACTERS = 200


@dataclass(frozen=True)
class Correction:
    """A merge joins its chapter to the one before. Indices only decide between equal texts."""

    kind: CorrectionKind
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
    kind: CorrectionKind,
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
        place = places_to_split(chapter)[paragraph_index]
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
        return rename_chapter(manuscript, index, correction.new_title or "")
    if correction.kind == "drop":
        return drop_chapter(manuscript, index)
    if correction.kind == "merge":
        if index == 0:
            raise InvalidInput("The first chapter has none before it to join.")
        return merge_with_next(manuscript, index - 1, keep_title=correction.keep_title)
    chapter = manuscript.chapters[index]
    places = places_to_split(chapter)
    scores = [_similarity(correction.paragraph, place.of(chapter.text)) for place in places]
    if (found := _best_index(scores, correction.paragraph_index)) is None:
        raise InvalidInput("The chapter no longer has that paragraph.")
    return split_chapter(manuscript, index, places[found], correction.new_title)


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


def rename_chapter(manuscript: Manuscript, index: int, title: str) -> Manuscript:
    renamed = replace(manuscript.chapters[index], title=_check_title(title))
    return _splice(manuscript, index, 1, renamed)


def merge_with_next(manuscript: Manuscript, index: int, *, keep_title: bool) -> Manuscript:
    """Join two chapters. The second's title becomes a paragraph, or else a scene break."""
    if index + 1 >= len(manuscript.chapters):
        raise InvalidInput("The last chapter has no next one to merge with.")
    first, second = manuscript.chapters[index : index + 2]
    if keep_title:
        joint = markup.from_runs([markup.StyledText(second.title)])
    else:
        joint = SCENE_BREAK if first.text and second.text else ""
    text = "\n\n".join(filter(None, (first.text, joint, second.text)))
    return _splice(manuscript, index, 2, replace(first, text=text))


def places_to_split(chapter: ManuscriptChapter) -> list[Span]:
    """Return the paragraphs with which a new chapter could begin."""
    return [span for span in paragraphs(chapter.text) if span.of(chapter.text) != SCENE_BREAK][1:]


def split_chapter(manuscript: Manuscript, index: int, at: Span, title: str | None) -> Manuscript:
    """Begin a new chapter at a paragraph. With None for `title`, that paragraph is its title."""
    chapter = manuscript.chapters[index]
    if at not in places_to_split(chapter):
        raise InvalidInput("A chapter can be split only before a paragraph other than its first.")
    before = chapter.text[: at.start].rstrip().removesuffix(SCENE_BREAK).rstrip()
    after = chapter.text[at.end if title is None else at.start :].strip()
    heading = _check_title(plain(at.of(chapter.text)) if title is None else title)
    first, second = replace(chapter, text=before), ManuscriptChapter(heading, after)
    return _splice(manuscript, index, 1, first, second)


def drop_chapter(manuscript: Manuscript, index: int) -> Manuscript:
    """Leave a chapter out, and name it among the parts skipped."""
    if len(manuscript.chapters) == 1:
        raise InvalidInput("This is the only chapter left, and a book needs one.")
    chapter = manuscript.chapters[index]
    excerpt = plain(chapter.text)[:_EXCERPT_CHARACTERS]
    dropped = Skipped(f"Dropped: {chapter.title}", count_words(chapter.text), excerpt)
    return replace(_splice(manuscript, index, 1), skipped=(*manuscript.skipped, dropped))


def _splice(manuscript: Manuscript, index: int, count: int, *new: ManuscriptChapter) -> Manuscript:
    old = manuscript.chapters
    return replace(manuscript, chapters=(*old[:index], *new, *old[index + count :]))


def _check_title(title: str) -> str:
    title = " ".join(title.split())
    if not title:
        raise InvalidInput("A chapter's title cannot be empty.")
    if len(title) > _MAX_TITLE_CHARACTERS:
        raise InvalidInput(
            f"A title can have {_MAX_TITLE_CHARACTERS} characters, and this one has "
            f"{len(title):,}. Type a shorter one."
        )
    return title
