"""Merging two entities that are one: two spellings of a name, or a character and a disguise."""

from dataclasses import dataclass

from sqlmodel import Session, or_, select

from inkreel.canon.duplicate_names import are_alike
from inkreel.canon.known_names import names_used_for, says_they_are_one
from inkreel.errors import InvalidInput
from models.queries.books import find_book, find_chapter, version_of
from models.queries.disguises import person_id
from models.queries.entities import add_entity, entities_of, find_entity
from models.queries.plans import told_before
from models.tables import (
    Book,
    Chapter,
    ChapterVersion,
    Claim,
    Entity,
    Finding,
    FindingKind,
    FindingState,
    Relation,
)
from models.workspace import Workspace
from operations.canon.entities import add_relation
from operations.canon.findings import open_finding
from operations.wiki.edits import write_from_canon


@dataclass(frozen=True)
class Identity:
    name: str
    person: str
    is_disguise: bool
    """False where the two were spellings of one name, and only `person` is left."""
    book: str | None = None
    chapter: int | None = None
    """With `book`, the one that reveals the disguise, if any does."""

    @property
    def in_words(self) -> str:
        if not self.is_disguise:
            return f"{self.name} is another name of {self.person}."
        told = (
            f"from chapter {self.chapter} of {self.book}" if self.chapter else "in no chapter yet"
        )
        return f"{self.name} is {self.person}. Readers and Arthur know it {told}."


def merge_entities(
    workspace: Workspace, slug: str, name: str, into: str, revealed_in: int | None = None
) -> Identity:
    """Names that are nearly the same become one entity. Any other stays, as a disguise.

    It falls in the chapter `revealed_in`: by default the first that says so outright, or none.
    Merging the two again changes that chapter, and does the same for one of `into`'s aliases.
    """
    with workspace.db.write() as session:
        book = find_book(session, slug)
        gone, kept = find_entity(session, book, name), find_entity(session, book, into)
        if gone is kept and revealed_in is not None:
            gone = _split_off(session, book, kept, name)
        if gone is kept:
            raise InvalidInput(f"Both of those are {kept.name} already.")
        if revealed_in is None and not gone.same_as_id and are_alike(gone.name, kept.name):
            _absorb(session, gone, kept)
            return Identity(gone.name, kept.name, is_disguise=False)
        _disguise(session, book, gone, session.get_one(Entity, person_id(kept)), revealed_in)
        identity = _identity(session, gone)
    write_from_canon(workspace)
    return identity


def merge_doubles(workspace: Workspace, finding_id: int) -> None:
    """The older one stays."""
    with workspace.db.write() as session:
        if (finding := open_finding(session, finding_id)).kind is not FindingKind.DUPLICATE:
            raise InvalidInput("Only a finding of two entities that may be the same is merged.")
        kept, gone = (
            session.get_one(Entity, n) for n in (finding.entity_id, finding.other_entity_id)
        )
        _absorb(session, gone, kept)


def list_disguises(workspace: Workspace, slug: str) -> dict[int, Identity]:
    """Return those of the book's universe, by their entities' ids."""
    with workspace.db.read() as session:
        entities = entities_of(session, find_book(session, slug))
        return {entity.id: _identity(session, entity) for entity in entities if entity.same_as_id}


def _identity(session: Session, disguise: Entity) -> Identity:
    names = disguise.name, session.get_one(Entity, disguise.same_as_id).name
    chapter = session.get(Chapter, disguise.revealed_in_id or 0)
    if not (chapter and chapter.number):
        return Identity(*names, True)
    return Identity(*names, True, session.get_one(Book, chapter.book_id).slug, chapter.number)


def _disguise(
    session: Session, book: Book, disguise: Entity, person: Entity, revealed_in: int | None
) -> None:
    if session.exec(select(Entity).filter_by(same_as_id=disguise.id)).first():
        raise InvalidInput(f"{disguise.name} has a disguise. Merge the other way round.")
    disguise.same_as_id, disguise.revision = person.id, disguise.revision + 1
    disguise.revealed_in_id = (
        _chapter_that_says_so(session, book, disguise, person)
        if revealed_in is None
        else find_chapter(session, book, revealed_in).id
    )
    disguise.is_audited = False
    _move_findings(session, disguise, person)


def _chapter_that_says_so(
    session: Session, book: Book, disguise: Entity, person: Entity
) -> int | None:
    """To name both is not to reveal them, and the chapter that does may not be written yet."""
    for told in told_before(session, book):
        text = session.get_one(ChapterVersion, told.version_id).text
        if says_they_are_one(text, [disguise.name], [person.name], told.book.language):
            return told.chapter.id
    return None


def _split_off(session: Session, book: Book, person: Entity, name: str) -> Entity:
    """Make an entity of an alias, with the claims that are told under it.

    The alias stays, so that the pictures painted by it are still current.
    """
    alias = next((a for a in person.aliases if a.casefold() == name.strip().casefold()), None)
    if alias is None:
        return person
    disguise, names = add_entity(session, book, alias, person.kind), [person.name, *person.aliases]
    for claim in session.exec(select(Claim).filter_by(entity_id=person.id)).all():
        chapter = session.get_one(Chapter, claim.chapter_id)
        text = version_of(session, chapter, chapter.locked_version).text
        if alias in names_used_for(claim.quote, text, names, book.language):
            claim.entity_id, claim.revision = disguise.id, claim.revision + 1
    return disguise


def _absorb(session: Session, gone: Entity, kept: Entity) -> None:
    """No word of either is lost: the other's name becomes an alias, and its texts are added."""
    names = {name.casefold(): name for name in [*kept.aliases, gone.name, *gone.aliases]}
    kept.aliases = [name for folded, name in names.items() if folded != kept.name.casefold()]
    if gone.description and not kept.description:
        kept.described_in_id = gone.described_in_id
    for field in ("description", "look", "voice"):
        texts = dict.fromkeys(filter(None, (getattr(kept, field), getattr(gone, field))))
        setattr(kept, field, " ".join(texts))
    kept.revision += 1
    if gone.same_as_id not in (None, kept.id) and not kept.same_as_id:
        kept.same_as_id, kept.revealed_in_id = gone.same_as_id, gone.revealed_in_id
    worn = select(Entity).where(or_(Entity.same_as_id == gone.id, Entity.same_as_id == kept.id))
    person = kept.id if kept.same_as_id == gone.id else person_id(kept)
    for disguise in session.exec(worn).all():
        disguise.same_as_id = None if disguise.id == person else person
    for claim in session.exec(select(Claim).filter_by(entity_id=gone.id)):
        claim.entity_id = kept.id
    _move_findings(session, gone, kept)
    for pair in session.exec(
        select(Finding).filter_by(kind=FindingKind.DUPLICATE, state=FindingState.IGNORED)
    ):
        ends = {kept.id if n == gone.id else n or 0 for n in (pair.entity_id, pair.other_entity_id)}
        if len(ends) == 2:
            pair.entity_id, pair.other_entity_id = sorted(ends)
    touching = select(Relation).where(
        or_(Relation.entity_id == gone.id, Relation.other_id == gone.id)
    )
    for relation in session.exec(touching).all():
        a, b = (
            kept if n == gone.id else session.get_one(Entity, n)
            for n in (relation.entity_id, relation.other_id)
        )
        if a is not b:
            add_relation(session, a, relation.relation, b, relation.chapter_id)
    session.flush()
    session.delete(gone)


def _move_findings(session: Session, gone: Entity, kept: Entity) -> None:
    for finding in session.exec(select(Finding).filter_by(entity_id=gone.id, other_entity_id=None)):
        finding.entity_id = kept.id
