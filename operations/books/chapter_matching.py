"""Pairing a manuscript's chapters with a book's, and deciding which stay, and where."""

from collections import Counter
from dataclasses import dataclass, field

from sqlmodel import Session, select

from inkreel.manuscripts.corrections import drop_chapter, rename_chapter
from inkreel.manuscripts.labels import LabelKind, read_label
from inkreel.manuscripts.manuscript import Manuscript, ManuscriptChapter
from inkreel.remedies import Remedy, join_message
from inkreel.text.similarity import match_texts
from models.queries.books import add_version, chapters_of, put_in_order, version_of, versions_of
from models.queries.publishing import publication_of
from models.tables import Book, Chapter, ChapterVersion

_MIN_LIKENESS = 0.3


@dataclass(frozen=True, eq=False)
class _ExistingChapter:
    chapter: Chapter
    base: ChapterVersion
    """The import that its working version is, or was edited from. Else the working version."""


@dataclass
class MergedManuscript:
    manuscript: Manuscript
    """Less the chapters that the author has taken out of the book."""
    kept_out: int = 0
    is_whole: bool = True
    """False for a file that adds to the book, or revises a small part of it."""
    chapters: list[Chapter] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def merge_chapters(
    session: Session,
    book: Book,
    manuscript: Manuscript,
    name: str,
    *,
    may_drop_locked: bool,
    bring_back: bool,
) -> MergedManuscript:
    present = chapters_of(session, book)
    taken_out = session.exec(select(Chapter).filter_by(book_id=book.id, number=None)).all()
    existing = [
        _ExistingChapter(chapter, _base_of(session, chapter)) for chapter in (*present, *taken_out)
    ]
    merged = MergedManuscript(manuscript)
    matches = _match(existing, merged, name)
    if not bring_back:
        matches = _leave_out_removed(merged, matches)
    matched = [match.chapter for match in matches if match and match.chapter.number]
    replaced = _sources_replaced(present, matched, name)
    merged.is_whole = (
        not any(one.base.words for one in existing[: len(present)])
        or book.manuscript_name in replaced
        or 2 * len(matched) > len(present)
    )
    merged.chapters = [m.chapter if m else Chapter(book_id=book.id, number=None) for m in matches]
    session.add_all(merged.chapters)
    session.flush()
    order = _in_authors_order(merged.chapters, matched)
    for index, absent in enumerate(existing[: len(present)]):
        if absent.chapter.id in {chapter.id for chapter in matched}:
            continue
        if _should_stay(session, absent, merged, replaced, may_drop_locked):
            before = {chapter.id for chapter in present[:index]}
            place = max((n + 1 for n, c in enumerate(order) if c.id in before), default=0)
            order.insert(place, absent.chapter)
        else:
            absent.chapter.source = ""
    numbers = {chapter.id: chapter.number for chapter in matched}
    put_in_order(session, book, order)
    if moved := next((c for c in matched if c.number != numbers[c.id]), None):
        merged.warnings.append(
            f"The numbers shift: chapter {numbers[moved.id]} becomes chapter {moved.number}."
        )
    _renumber_counted_titles(merged, matches, existing)
    for index, (new, match) in enumerate(zip(merged.manuscript.chapters, matches, strict=True)):
        chapter = merged.chapters[index]
        chapter.source, chapter.source_place = name, index + 1
        if not match:
            add_version(session, chapter, new.title, new.text, "import")
        merged.changes.append(_revise(session, match, new) if match else "new")
    if not merged.is_whole and not any(matches):
        merged.warnings.append(
            f"{name} shares no text with “{book.title}”, so it is added after "
            f"chapter {len(present)}."
        )
    return merged


def _base_of(session: Session, chapter: Chapter) -> ChapterVersion:
    versions = versions_of(session, chapter)[: chapter.version]
    return next((v for v in reversed(versions) if v.origin == "import"), versions[-1])


def _match(
    existing: list[_ExistingChapter], merged: MergedManuscript, name: str
) -> list[_ExistingChapter | None]:
    """Pair chapters by their text, and those rewritten from scratch by their title."""
    manuscript, present = merged.manuscript, [one for one in existing if one.chapter.number]
    texts = [chapter.text for chapter in manuscript.chapters]
    by_text = match_texts([one.base.text for one in existing], texts, _MIN_LIKENESS)
    matches = [None if index is None else existing[index] for index in by_text]
    titles = {chapter.title for chapter in manuscript.chapters}
    is_most = 2 * sum(one in matches or one.base.title in titles for one in present) > len(present)
    for index, new in enumerate(manuscript.chapters):
        same_title = (one for one in present if one.base.title == new.title and one not in matches)
        if matches[index] or not (old := next(same_title, None)):
            continue
        if new.title in manuscript.counted_titles:
            is_rewrite = len(texts) > 1 and is_most and not old.chapter.locked_version
        else:  # a book can have several chapters called Interlude, and only one Chapter 2
            is_numbered = read_label(new.title).number is not None
            is_rewrite = is_numbered or is_most or old.chapter.source == name or not old.base.words
        if is_rewrite:
            matches[index] = old
        if is_rewrite and old.base.words:
            merged.warnings.append(
                f"“{new.title}” has little of chapter {old.chapter.number}'s text. "
                "It is taken for a new version of it, by its title."
            )
    return matches


def _renumber_counted_titles(
    merged: MergedManuscript,
    matches: list[_ExistingChapter | None],
    existing: list[_ExistingChapter],
) -> None:
    """Make titles that count the file's chapters also count the book's chapters before them."""
    counted, ids = merged.manuscript.counted_titles, {chapter.id for chapter in merged.chapters}
    others = [
        one.chapter.number
        for one in existing
        if one.chapter.number
        and one.chapter.id not in ids
        and read_label(one.base.title).kind is not LabelKind.NAMED
    ]
    for index, (new, match) in enumerate(zip(merged.manuscript.chapters, matches, strict=True)):
        before = sum(number < (merged.chapters[index].number or 0) for number in others)
        if new.title in counted and (before or len(matches) == 1):
            word, _, count = new.title.rpartition(" ")
            title = match.base.title if match else f"{word} {int(count) + before}"
            merged.manuscript = rename_chapter(merged.manuscript, index, title)


def _leave_out_removed(
    merged: MergedManuscript, matches: list[_ExistingChapter | None]
) -> list[_ExistingChapter | None]:
    """Drop the unchanged chapters that the author took out, unless the file has no others."""
    removed = [
        index
        for index, (new, match) in enumerate(zip(merged.manuscript.chapters, matches, strict=True))
        if match
        and match.chapter.number is None
        and match.chapter.source
        and match.base.text == new.text
    ]
    if len(removed) == len(matches):
        return matches
    for index in reversed(removed):
        merged.manuscript = drop_chapter(merged.manuscript, index)
    merged.kept_out = len(removed)
    return [match for index, match in enumerate(matches) if index not in removed]


def _sources_replaced(present: list[Chapter], matched: list[Chapter], name: str) -> set[str]:
    """Return the earlier files of which this is a revision: it has their name, or most of them."""
    sizes = Counter(chapter.source for chapter in present)
    found = Counter(chapter.source for chapter in matched if chapter.source)
    return {source for source, n in found.items() if source == name or 2 * n > sizes[source]}


def _in_authors_order(chapters: list[Chapter], matched: list[Chapter]) -> list[Chapter]:
    """Keep the order that the author set here, unless the file's own order has changed."""
    places = [chapter.source_place or 0 for chapter in matched]
    is_one_file = len({chapter.source for chapter in matched}) == 1
    if not (is_one_file and all(places) and places == sorted(places)):
        return list(chapters)
    in_order = iter(sorted(matched, key=lambda chapter: chapter.number or 0))
    return [next(in_order) if chapter.number else chapter for chapter in chapters]


def _should_stay(
    session: Session,
    absent: _ExistingChapter,
    merged: MergedManuscript,
    replaced: set[str],
    may_drop_locked: bool,
) -> bool:
    """Say whether a chapter that the manuscript lacks stays, and warn where it may surprise."""
    chapter, lacking = absent.chapter, f"“{absent.base.title}” is not in the manuscript"
    if chapter.source not in replaced and not (may_drop_locked and chapter.source):
        if merged.is_whole and absent.base.words:
            why = "it came from another file" if chapter.source else "it was written here"
            merged.warnings.append(f"{lacking}. It stays, as {why}.")
        return True
    is_published = publication_of(session, chapter).shown_version is not None
    if (chapter.locked_version or is_published) and not may_drop_locked:
        reason = "locked" if chapter.locked_version else "published"
        warning = f"{lacking}. It stays, as it is {reason}."
        merged.warnings.append(join_message(warning, Remedy.TAKE_OUT_CHAPTER()))
        return True
    merged.warnings.append(f"{lacking}, so it leaves the book. The book's history keeps it.")
    return False


def _revise(session: Session, existing: _ExistingChapter, new: ManuscriptChapter) -> str:
    chapter, base = existing.chapter, existing.base
    working = version_of(session, chapter)
    # Comparing with the last import lets an edit made here outlive an unchanged manuscript.
    is_revised = all((v.title, v.text) != (new.title, new.text) for v in (base, working))
    if is_revised:
        add_version(session, chapter, new.title, new.text, "import")
    if chapter.locked_version not in (None, chapter.version):
        return "held"
    return "changed" if is_revised else "unchanged"
