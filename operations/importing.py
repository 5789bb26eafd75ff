"""A manuscript becomes a book, or brings its book up to date."""

from dataclasses import dataclass, field
from pathlib import Path

from sqlmodel import Session, or_, select

from inkreel import files
from inkreel.assets import Kind, key_of_bytes
from inkreel.bookstore.manuscript import Manuscript, ManuscriptChapter
from inkreel.prose.likeness import match_texts, overlap
from models.books import (
    add_chapter,
    add_version,
    chapters_of,
    put_in_order,
    record_state,
    version_of,
    versions_of,
)
from models.tables import Book, Chapter, ChapterVersion
from models.workspace import Workspace
from operations.books import add_book, checked_slug, free_slug, move_to_series, set_language
from operations.episodes.folders import follow_chapters

_SAME_BOOK = 0.2


@dataclass
class Imported:
    book: str
    is_new: bool
    chapter_ids: list[int] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    """Chapters that stayed without being in the manuscript can shift these."""
    changes: list[str] = field(default_factory=list)
    """For each of the manuscript's chapters: `new`, `changed`, `unchanged`,
    or `held` for a revision that waits beside a locked version."""
    warnings: list[str] = field(default_factory=list)


def read(path: Path, *, language: str | None = None, encoding: str | None = None) -> Manuscript:
    from inkreel.bookstore.reading import read_manuscript

    return read_manuscript(path, language=language, encoding=encoding)


def import_manuscript(
    workspace: Workspace,
    manuscript: Manuscript,
    *,
    name: str,
    book: str | None = None,
    series: str | None = None,
    set_its_language: bool = False,
    may_drop_locked: bool = False,
    dry_run: bool = False,
) -> Imported:
    """Store a manuscript read from the file called `name`. Locking is a step of its own."""
    slug = checked_slug(book) if book is not None else None
    if dry_run and not workspace.has_database:
        numbers = list(range(1, len(manuscript.chapters) + 1))
        slug = slug or files.slugify(manuscript.title)
        return Imported(slug, True, numbers=numbers, changes=["new"] * len(numbers))
    cover_key = None if dry_run else _keep_cover(workspace, manuscript)
    with workspace.db.write() as session:
        if slug:
            found = session.exec(select(Book).filter_by(slug=slug)).first()
        else:
            found = _book_of(session, manuscript, name)
        target = found or add_book(
            session,
            slug or free_slug(session, manuscript.title),
            title=manuscript.title,
            language=manuscript.language,
            series=series or manuscript.series,
        )
        if found and series:
            move_to_series(session, target, series)
        if set_its_language:
            set_language(session, target, manuscript.language)
        imported = Imported(target.slug, found is None)
        _take_details(target, manuscript, name, imported)
        target.cover_key = target.cover_key or cover_key
        _merge_chapters(session, target, manuscript, imported, may_drop_locked)
        record_state(session, target, f"Imported {name}")
        if dry_run:
            session.rollback()
            return imported
    follow_chapters(workspace, target.id)
    return imported


def _take_details(book: Book, manuscript: Manuscript, name: str, imported: Imported) -> None:
    is_renamed_here = book.title != book.manuscript_title
    is_only_the_files_name = files.slugify(manuscript.title) == files.slugify(Path(name).stem)
    if not (is_renamed_here or is_only_the_files_name) and book.title != manuscript.title:
        imported.warnings.append(
            f"“{book.title}” takes the manuscript's title, “{manuscript.title}”."
        )
        book.title = manuscript.title
    if book.language != manuscript.language:
        imported.warnings.append(
            f"The manuscript seems to be in {manuscript.language}, and the book stays in "
            f"{book.language}. --language changes that."
        )
    book.manuscript_name, book.manuscript_title = name, manuscript.title
    book.author = book.author or manuscript.author


def _book_of(session: Session, manuscript: Manuscript, name: str) -> Book | None:
    """Two of title, file name and text must agree, so that a namesake replaces nothing."""
    titles = or_(Book.manuscript_title == manuscript.title, Book.title == manuscript.title)
    ranked = []
    for book in session.exec(select(Book).where(or_(titles, Book.manuscript_name == name))):
        signs = (manuscript.title in (book.title, book.manuscript_title)) + (
            book.manuscript_name == name
        )
        if signs == 1:
            texts = [version_of(session, chapter).text for chapter in chapters_of(session, book)]
            theirs = " ".join(chapter.text for chapter in manuscript.chapters)
            signs += overlap(" ".join(texts), theirs) >= _SAME_BOOK
        if signs == 2:
            is_source = (book.manuscript_title, book.manuscript_name) == (manuscript.title, name)
            ranked.append(((not is_source, book.archived, book.id), book))
    return min(ranked)[1] if ranked else None


def _merge_chapters(
    session: Session, book: Book, manuscript: Manuscript, imported: Imported, may_drop_locked: bool
) -> None:
    present = chapters_of(session, book)
    taken_out = session.exec(select(Chapter).filter_by(book_id=book.id, number=None)).all()
    known = [*present, *taken_out]
    last_imports = [_last_import(session, chapter) for chapter in known]
    bases = [last or version_of(session, c) for last, c in zip(last_imports, known, strict=True)]
    order: list[Chapter] = []
    for new, match in zip(
        manuscript.chapters, _match(bases, manuscript, len(present)), strict=True
    ):
        if match is None:
            chapter, change = add_chapter(session, book, new.title, new.text, "import"), "new"
        else:
            chapter = known[match]
            change = _revise(session, chapter, bases[match], new)
        order.append(chapter)
        imported.chapter_ids.append(chapter.id)
        imported.changes.append(change)

    for index, chapter in enumerate(present):
        if chapter.id in imported.chapter_ids:
            continue
        absent = f"“{bases[index].title}” is not in the manuscript"
        if last_imports[index] is None:
            imported.warnings.append(f"{absent}. It stays, as it was written here.")
        elif chapter.locked_version and not may_drop_locked:
            imported.warnings.append(f"{absent}. It stays, as it is locked; --lock takes it out.")
        else:
            imported.warnings.append(
                f"{absent}, so it leaves the book. The book's history keeps it."
            )
            continue
        before = [c.id for c in present[:index]]
        place = max((n + 1 for n, c in enumerate(order) if c.id in before), default=0)
        order.insert(place, chapter)
    put_in_order(session, book, order)
    imported.numbers = [c.number or 0 for c in order if c.id in imported.chapter_ids]


def _match(old: list[ChapterVersion], manuscript: Manuscript, present: int) -> list[int | None]:
    """Pair chapters by their text, and those rewritten from scratch by title."""
    matches = match_texts([v.text for v in old], [c.text for c in manuscript.chapters], 0.3)
    for index, chapter in enumerate(manuscript.chapters):
        if matches[index] is None:
            same = (n for n in range(present) if old[n].title == chapter.title and n not in matches)
            matches[index] = next(same, None)
    return matches


def _revise(
    session: Session, chapter: Chapter, base: ChapterVersion, new: ManuscriptChapter
) -> str:
    working = version_of(session, chapter)
    # Comparing with the last import lets an edit made here outlive an unchanged manuscript.
    is_revised = all((v.title, v.text) != (new.title, new.text) for v in (base, working))
    if is_revised:
        add_version(session, chapter, new.title, new.text, "import")
    if chapter.locked_version not in (None, chapter.version):
        return "held"
    return "changed" if is_revised else "unchanged"


def _last_import(session: Session, chapter: Chapter) -> ChapterVersion | None:
    """Return the import that the working version is, or was edited from."""
    versions = reversed(versions_of(session, chapter)[: chapter.version])
    return next((version for version in versions if version.origin == "import"), None)


def _keep_cover(workspace: Workspace, manuscript: Manuscript) -> str | None:
    if manuscript.cover is None:
        return None
    key = key_of_bytes(manuscript.cover)
    if not workspace.assets.has(Kind.ORIGINAL, key):
        files.write_bytes(workspace.assets.path(Kind.ORIGINAL, key), manuscript.cover)
    return key
