"""Every change to the wiki. Write validation refuses one made outside `allow_wiki_writes`."""

import uuid
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from sqlmodel import Session, col, select

from inkreel.errors import Conflict, InvalidInput, NotFound
from inkreel.files import slugify
from models.database import add_row
from models.queries.books import find_book, find_chapter, numbered_slug
from models.queries.series import find_series
from models.tables import Book, Chapter, Entity, EntrySource, Series, WikiEntry, WikiPage
from models.tables.columns import now
from models.workspace import Workspace
from models.write_validation import allow_wiki_writes
from operations.wiki.from_canon import WikiFact, facts_by_entity

_MAX_NOTE_CHARACTERS, _MAX_TITLE_CHARACTERS = 8000, 120
FROM_THE_START = 0
_EntryKey = tuple[str, int | None]
"""An entry's text and chapter."""


def add_note(
    workspace: Workspace,
    series: str,
    title: str,
    text: str,
    *,
    book: str | None = None,
    chapter: int | None = None,
) -> WikiPage:
    """Add the owner's note to a page, made if need be.

    Visitors see it once they have read that chapter of `book`, or `FROM_THE_START`. With no
    chapter it is private.
    """
    title, text = " ".join(_valid_text(title).split()), _checked_note(text)
    if not any(map(str.isalnum, title)) or len(title) > _MAX_TITLE_CHARACTERS:
        limit = _MAX_TITLE_CHARACTERS
        raise InvalidInput(f"A page's title needs a word, in {limit} characters at most.")
    with workspace.db.write() as session, allow_wiki_writes(session):
        found = find_series(session, series)
        chapter_id = _chapter_id(session, found, book, chapter) if chapter else None
        page = _find_or_add_page(session, found.id, title)
        note = {"text": text, "is_private": chapter is None, "chapter_id": chapter_id}
        if not any(e.model_dump(include=set(note)) == note for e in current_entries(session, page)):
            _add(session, page_id=page.id, source=EntrySource.NOTE, **note)
    return page


def reword_note(workspace: Workspace, entry_id: int, text: str) -> None:
    with workspace.db.write() as session, allow_wiki_writes(session):
        entry = _current_entry(session, entry_id)
        if entry.source is EntrySource.CANON:
            raise Conflict("That entry is written from the canon. Change the canon, or hide it.")
        _replace(session, entry, text=_checked_note(text))


def hide_entry(workspace: Workspace, entry_id: int, *, hidden: bool = True) -> None:
    """Keep an entry from visitors, or show it again from its chapter on."""
    with workspace.db.write() as session, allow_wiki_writes(session):
        entry = _current_entry(session, entry_id)
        if not hidden and entry.chapter_id is None:
            raise Conflict("That entry belongs to no chapter. Write it as a note that has one.")
        _replace(session, entry, is_private=hidden)


def remove_note(workspace: Workspace, entry_id: int) -> None:
    with workspace.db.write() as session, allow_wiki_writes(session):
        entry = _current_entry(session, entry_id)
        if entry.source is EntrySource.CANON:
            raise Conflict("That entry would be written again from the canon. Hide it instead.")
        entry.retired_at = now()


def bring_back_note(workspace: Workspace, entry_id: int) -> None:
    with workspace.db.write() as session, allow_wiki_writes(session):
        entry = _find_entry(session, entry_id)
        page = session.get_one(WikiPage, entry.page_id)
        if entry.source is EntrySource.CANON:
            raise Conflict("That entry was written from the canon, which no longer says it.")
        if entry.text in (current.text for current in current_entries(session, page)):
            raise Conflict("The page has that note already.")
        _add(session, **_content(entry))


def write_from_canon(workspace: Workspace, series_id: int | None = None) -> int:
    """Bring the pages in step with the canon, and return how many entries changed.

    A series with no canon here is left alone, as its pages may have come from another workspace.
    """
    with workspace.db.read() as session:
        all_series = session.exec(select(Series).where(col(Series.universe_id).is_not(None))).all()
        facts_by_series = {
            series.id: facts_by_entity(workspace, session, series)
            for series in all_series
            if series_id in (None, series.id)
        }
    changes = 0
    with workspace.db.write() as session, allow_wiki_writes(session):
        for wiki_id, facts in facts_by_series.items():
            for entity in filter(None, (session.get(Entity, entity_id) for entity_id in facts)):
                _page_for(session, wiki_id, entity)
            pages = [(p, facts.get(p.entity_id or 0, [])) for p in _pages(session, wiki_id)]
            hidden = {key for page, own in pages for key in _hidden_and_leaving(session, page, own)}
            for page, own in pages:
                changes += _set_facts(session, page, own, hidden)
    return changes


def entities_with_entries(session: Session, book: Book) -> set[int]:
    """Return the ids of the entities whose pages have entries from this book."""
    pages = select(WikiPage.entity_id).join(WikiEntry).join(Chapter).filter_by(book_id=book.id)
    return set(filter(None, session.exec(pages)))


def move_entries(
    session: Session, old_id: int, new_id: int, entities: Mapping[int, int], book: Book | None
) -> None:
    """Move a book's entries to another series' wiki, or with no book all, hidden ones as they are.

    `entities` gives each entity's id in that series.
    """
    with allow_wiki_writes(session):
        for page in _pages(session, old_id):
            query = select(WikiEntry).filter_by(page_id=page.id)
            if book:
                query = query.join(Chapter).filter_by(book_id=book.id)
            if not (entries := session.exec(query).all()):
                continue
            if page.entity_id and page.entity_id in entities:
                entity = session.get_one(Entity, entities[page.entity_id])
                target = _page_for(session, new_id, entity)
            else:
                target = _find_or_add_page(session, new_id, page.title)
            for entry in entries:
                entry.page_id = target.id


def current_entries(session: Session, page: WikiPage) -> list[WikiEntry]:
    entries = select(WikiEntry).filter_by(page_id=page.id, retired_at=None)
    return list(session.exec(entries.order_by(col(WikiEntry.id))))


def _hidden_and_leaving(
    session: Session, page: WikiPage, facts: Iterable[WikiFact]
) -> set[_EntryKey]:
    """Return the hidden entries that leave this page. They stay hidden on the page they move to."""
    entries = (e for e in current_entries(session, page) if e.source is EntrySource.CANON)
    hidden = {(entry.text, entry.chapter_id) for entry in entries if entry.is_private}
    return hidden - {(fact.text, fact.chapter_id) for fact in facts}


def _set_facts(
    session: Session, page: WikiPage, facts: Iterable[WikiFact], hidden: set[_EntryKey]
) -> int:
    """Retire and add entries to match `facts`, and count them. Hidden entries stay hidden."""
    old = {
        (entry.text, entry.chapter_id, entry.quote, entry.version): entry
        for entry in current_entries(session, page)
        if entry.source is EntrySource.CANON
    }
    new = {(fact.text, fact.chapter_id, fact.quote, fact.version): fact for fact in facts}
    hidden = hidden | {(entry.text, entry.chapter_id) for entry in old.values() if entry.is_private}
    for key in old.keys() - new.keys():
        old[key].retired_at = now()
    for fact in (fact for key, fact in new.items() if key not in old):
        privacy = {"is_private": fact.is_private or (fact.text, fact.chapter_id) in hidden}
        _add(session, page_id=page.id, source=EntrySource.CANON, **(asdict(fact) | privacy))
    return len(old.keys() ^ new.keys())


def _page_for(session: Session, series_id: int, entity: Entity) -> WikiPage:
    own = select(WikiPage).filter_by(series_id=series_id, entity_id=entity.id)
    if not (page := session.exec(own).first()):
        page = _find_or_add_page(session, series_id, entity.name)
        page = _new_page(session, series_id, entity.name) if page.entity_id else page
    elif page.title != entity.name:
        page.slug = _free_slug(session, series_id, entity.name, but=page)
    page.title, page.kind, page.entity_id = entity.name, entity.kind, entity.id
    return page


def _pages(session: Session, series_id: int) -> list[WikiPage]:
    return list(session.exec(select(WikiPage).filter_by(series_id=series_id)))


def _find_or_add_page(session: Session, series_id: int, title: str) -> WikiPage:
    same = (p for p in _pages(session, series_id) if p.title.casefold() == title.casefold())
    return next(same, None) or _new_page(session, series_id, title)


def _new_page(session: Session, series_id: int, title: str) -> WikiPage:
    page = WikiPage(series_id=series_id, slug=_free_slug(session, series_id, title), title=title)
    return add_row(session, page)


def _free_slug(session: Session, series_id: int, title: str, but: WikiPage | None = None) -> str:
    taken = set(session.exec(select(WikiPage.slug).filter_by(series_id=series_id)))
    if but:
        taken.discard(but.slug)
    return numbered_slug(slugify(title, "page"), taken)


def _chapter_id(session: Session, series: Series, slug: str | None, number: int) -> int:
    if not slug:
        raise InvalidInput(f"Name the book whose chapter {number} is meant.")
    if (book := find_book(session, slug)).series_id != series.id:
        raise InvalidInput(f"“{book.title}” is not in the series “{series.title}”.")
    return find_chapter(session, book, number).id


def _add(session: Session, **fields: Any) -> None:
    session.add(WikiEntry(identifier=uuid.uuid4().hex, **fields))


def _replace(session: Session, entry: WikiEntry, **changes: object) -> None:
    if (content := _content(entry) | changes) != _content(entry):
        entry.retired_at = now()
        _add(session, **content)


def _content(entry: WikiEntry) -> dict[str, object]:
    return entry.model_dump(exclude={"id", "identifier", "created_at", "retired_at"})


def _find_entry(session: Session, entry_id: int) -> WikiEntry:
    if entry := session.get(WikiEntry, entry_id):
        return entry
    raise NotFound(f"The wiki has no entry {entry_id}.")


def _current_entry(session: Session, entry_id: int) -> WikiEntry:
    if (entry := _find_entry(session, entry_id)).retired_at:
        raise Conflict("That entry has changed since you saw it. Look at the page again.")
    return entry


def _checked_note(text: str) -> str:
    if not (text := _valid_text(text).strip()) or len(text) > _MAX_NOTE_CHARACTERS:
        raise InvalidInput(f"A note needs 1 to {_MAX_NOTE_CHARACTERS:,} characters.")
    return text


def _valid_text(text: str) -> str:
    return text.encode(errors="replace").decode()
