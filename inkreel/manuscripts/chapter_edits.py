"""The author's corrections to how a manuscript was cut into chapters. Indices count from 0."""

from dataclasses import replace

from inkreel.errors import InvalidInput
from inkreel.manuscripts.manuscript import Manuscript, ManuscriptChapter, Skipped
from inkreel.text import markup
from inkreel.text.markup import SCENE_BREAK, Span, count_words, paragraphs, plain

_EXCERPT_CHARACTERS = 80
_MAX_TITLE_CHARACTERS = 200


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
