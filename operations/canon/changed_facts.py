"""Pointing out the later chapters that relied on a fact which has since changed."""

from sqlmodel import Session, col, select

from inkreel.assets import key_of
from inkreel.canon.predicates import Nature, load_predicates
from inkreel.canon.values import agree
from inkreel.prose.keywords import keywords, query_keywords
from inkreel.prose.markup import plain
from inkreel.prose.sentences import split_sentences
from models.books import version_of
from models.claims import HELD, chapters_in_universe
from models.entities import Cast
from models.tables import Book, Chapter, Claim, Entity, Finding, FindingKind
from models.workspace import Workspace


def point_out_reliance(workspace: Workspace, session: Session, old: Claim) -> None:
    """File one finding for them all, unless the story still tells the fact by then."""
    predicates = load_predicates(workspace.predicates_file)
    predicate, source = predicates.find(old.predicate), session.get_one(Chapter, old.chapter_id)
    if not predicate or (predicate.nature is not Nature.FIXED and predicate.name != "status"):
        return
    book, entity = session.get_one(Book, source.book_id), session.get_one(Entity, old.entity_id)
    story = [
        (c, b) for c, b in chapters_in_universe(session, book.id) if b.series_id == book.series_id
    ]
    held = select(Claim).filter_by(entity_id=entity.id).where(col(Claim.status).in_(HELD))
    agreeing = {
        claim.chapter_id: claim.quote
        for claim in session.exec(held.where(col(Claim.told_at).is_not(None)))
        if predicates.key(claim.predicate) == predicate.name
        and agree(claim.value, old.value, book.language, predicate)
    }
    place = next((index for index, (c, _) in enumerate(story) if c.id == source.id), len(story))
    is_reworded = old.told_at is None and _sentence_with(session, source, book, entity, old)
    if is_reworded or any(chapter.id in agreeing for chapter, _ in story[: place + 1]):
        return
    relying = [
        (chapter, owner, quote)
        for chapter, owner in story[place + 1 :]
        if (
            quote := agreeing.get(chapter.id)
            or _sentence_with(session, chapter, owner, entity, old)
        )
    ]
    key = key_of(FindingKind.CHANGED_FACT, predicate.name, old.value.casefold())
    if (
        relying
        and not session.exec(select(Finding).filter_by(entity_id=entity.id, key=key)).first()
    ):
        where = ", ".join(
            f"{c.number}" if b is book else f"{c.number} of “{b.title}”" for c, b, _ in relying
        )
        finding = Finding(
            kind=FindingKind.CHANGED_FACT,
            key=key,
            rule=predicate.name,
            explanation=f"The {predicate.label('en')} is no longer {old.value}. "
            f"These later chapters rely on it: {where}.",
            entity_id=entity.id,
            chapter_id=relying[0][0].id,
            quote=relying[0][2],
            earlier_chapter_id=source.id,
            earlier_quote=old.quote,
        )
        session.add(finding)


def _sentence_with(
    session: Session, chapter: Chapter, book: Book, entity: Entity, old: Claim
) -> str:
    """Return one that names the entity, with the value and what it is the value of."""
    text, language = version_of(session, chapter, chapter.locked_version).text, book.language
    value, cast = set(query_keywords(old.value, language)), Cast([entity], language)
    subject = (
        set(query_keywords(plain(old.quote), language)) - value - {*keywords(entity.name, language)}
    )
    for paragraph in (p for p in text.split("\n\n") if value and value <= {*keywords(p, language)}):
        for sentence in (s.span.of(paragraph) for s in split_sentences(paragraph, language)):
            words = set(keywords(sentence, language))
            if value <= words and (subject & words or not subject) and cast.named_in(sentence):
                return sentence
    return ""
