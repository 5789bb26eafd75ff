"""The answers to a finding: fix the prose, update the canon, ignore it, or take that back."""

from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from inkreel.canon.corrections import reworded, swapped
from inkreel.canon.duplicate_claims import are_of_one_thing, say_the_same
from inkreel.canon.predicates import load_predicates
from inkreel.canon.quotes import locate
from inkreel.errors import Conflict, InvalidInput
from inkreel.manuscripts.editor_text import tidy_chapter
from inkreel.providers.llm.model_ranking import LlmRole
from inkreel.remedies import Remedy
from inkreel.text.keywords import keywords
from inkreel.text.markup import Span, plain
from inkreel.text.sentences import split_sentences
from models.queries.books import add_version, record_state, version_of
from models.queries.claims import HELD
from models.queries.disguises import ids_of_person
from models.tables import (
    Book,
    Chapter,
    ChapterAnalysis,
    ChapterVersion,
    Claim,
    ClaimStatus,
    Entity,
    Finding,
    FindingKind,
    FindingState,
    Universe,
)
from models.workspace import Workspace
from operations.canon.changed_facts import point_out_reliance
from operations.canon.claim_anchors import follow_text_in
from operations.canon.claims import NewClaim, store_claims
from operations.canon.findings import answers_to, bring_up_to_date, find_finding, open_finding
from operations.providers.context import provider_context_for
from operations.providers.language_models import model_for
from operations.providers.metering import Purpose
from operations.runs.llm import setting_for


class NeedsWording(InvalidInput):
    """No rule can mend the passage, and there is no model to."""

    def __init__(self, passage: str) -> None:
        super().__init__("Without a language model,", Remedy.GIVE_WORDING(passage=passage))
        self.passage = passage


@dataclass(frozen=True)
class FixedPassage:
    book: str
    chapter: int | None
    version: int
    before: str
    after: str
    is_locked: bool
    """Whether the locked text has changed."""


@dataclass(frozen=True)
class _Target:
    book: Book
    chapter: Chapter
    version: ChapterVersion
    span: Span
    fault: str
    wrong: Claim | None
    right: Claim | None

    @property
    def quote(self) -> str:
        return self.span.of(self.version.text)

    @property
    def sentences(self) -> Span:
        spans = (s.span for s in split_sentences(self.version.text, self.book.language))
        touched = [s for s in spans if s.start < self.span.end and self.span.start < s.end]
        return Span(touched[0].start, touched[-1].end)


@dataclass(frozen=True)
class _Correction:
    span: Span
    text: str
    is_the_authors: bool = False


def ignore(workspace: Workspace, finding_id: int) -> None:
    with workspace.db.write() as session:
        open_finding(session, finding_id).state = FindingState.IGNORED


def reopen(workspace: Workspace, finding_id: int) -> None:
    """Take back an Ignore. The finding is held against the text again, and may go stale."""
    with workspace.db.write() as session:
        if (finding := find_finding(session, finding_id)).state is not FindingState.IGNORED:
            raise Conflict(f"That finding is {finding.state}, not ignored.")
        finding.state = FindingState.OPEN
        if entity := session.get(Entity, finding.entity_id or 0):
            entity.is_audited = False
            session.get_one(Universe, entity.universe_id).reconciled = ""


def update_canon(workspace: Workspace, finding_id: int) -> None:
    """Take the later claim as true, and supersede all that say what the earlier one does."""
    bring_up_to_date(workspace, finding_id)
    predicates = load_predicates(workspace.predicates_file)
    with workspace.db.write() as session:
        finding = _answerable(session, finding_id, "update")
        old, new = (
            session.get_one(Claim, id_) for id_ in (finding.earlier_claim_id, finding.claim_id)
        )
        language = _book_of(session, old.chapter_id).language
        held = select(Claim).where(
            col(Claim.entity_id).in_(ids_of_person(session, old.entity_id)),
            col(Claim.status).in_(HELD),
        )
        for claim in session.exec(held).all():
            says_the_same = (
                finding.rule != "falling"
                and claim is not new
                and say_the_same(claim, old, language, predicates)
            )
            # "Dark" may fit the old value and the new; a later death may be the real one.
            is_kept = (
                say_the_same(claim, new, language, predicates)
                if are_of_one_thing(old, new, language, predicates)
                else _moment(session, claim) > _moment(session, new)
            )
            if claim is old or (says_the_same and not is_kept):
                claim.status, claim.revision = ClaimStatus.SUPERSEDED, claim.revision + 1
                claim.overruled_by = new.id
        new.status, new.revision = ClaimStatus.CANONICAL, new.revision + 1
        finding.state = FindingState.ACCEPTED
        point_out_reliance(workspace, session, old)


def fix_prose(workspace: Workspace, finding_id: int, text: str | None = None) -> FixedPassage:
    """Mend the passage in a new version, which is locked if the one before it was.

    In a chapter that is being revised, the locked text and the revision each get one.
    `text` is the author's own wording of the quotation.
    """
    bring_up_to_date(workspace, finding_id)
    with workspace.db.read() as session:
        target = _target(session, _answerable(session, finding_id, "fix"))
        locked = _in_the_locked_text(workspace, session, target)
    correction = _correction(workspace, target, text)
    before, after = correction.span.of(target.version.text), correction.text
    if before == after:
        raise InvalidInput("That changes nothing. Reword the passage, or ignore the finding.")
    of_locked = locked and _carried_over(workspace, locked, target, correction)
    with workspace.db.write() as session:
        finding, chapter = (
            open_finding(session, finding_id),
            session.get_one(Chapter, target.chapter.id),
        )
        seen = target.chapter.version, target.chapter.locked_version
        if (chapter.version, chapter.locked_version) != seen:
            raise Conflict("The chapter has changed meanwhile. Look at the finding again.")
        was_locked = chapter.locked_version == chapter.version
        if locked and of_locked:
            chapter.locked_version = _mended_version(session, chapter, locked, of_locked).number
        version = _mended_version(session, chapter, target, correction)
        if was_locked:
            chapter.locked_version = version.number
        follow_text_in(workspace, session, target.book.id)
        if correction.span == target.span and target.wrong and target.right and text is None:
            _claim_anew(workspace, session, target, after)
        # Words that still hold the quotation have not answered it, whatever else they change.
        if not locate(target.quote, after):
            finding.state = FindingState.FIXED
        record_state(session, session.get_one(Book, target.book.id), f"Corrected “{version.title}”")
    is_locked = was_locked or bool(locked)
    return FixedPassage(target.book.slug, chapter.number, version.number, before, after, is_locked)


def _mended_version(
    session: Session, chapter: Chapter, target: _Target, correction: _Correction
) -> ChapterVersion:
    old, span = target.version.text, correction.span
    new = old[: span.start] + correction.text + old[span.end :]
    version = add_version(session, chapter, target.version.title, new, "fix")
    _carry_reading(session, target, version, span.of(old), correction.text)
    return version


def _answerable(session: Session, finding_id: int, answer: str) -> Finding:
    finding = open_finding(session, finding_id)
    if answer not in answers_to(finding):
        raise InvalidInput(f"This finding takes only: {', '.join(answers_to(finding))}.")
    return finding


def _book_of(session: Session, chapter_id: int | None) -> Book:
    return session.get_one(Book, session.get_one(Chapter, chapter_id).book_id)


def _moment(session: Session, claim: Claim) -> tuple[int, int, int]:
    number = session.get_one(Chapter, claim.chapter_id).number or 0
    return _book_of(session, claim.chapter_id).position, number, claim.working_at or 0


def _target(session: Session, finding: Finding) -> _Target:
    """The later words are mended, unless the author has made them canon."""
    right, wrong = (
        session.get(Claim, id_ or 0) for id_ in (finding.earlier_claim_id, finding.claim_id)
    )
    if finding.kind is FindingKind.CHANGED_FACT:
        old, right = right, session.get(Claim, (right and right.overruled_by) or 0)
        place = {"chapter_id": finding.chapter_id, "quote": finding.quote}
        wrong = old and Claim.model_validate(old, update=place)
    elif wrong and right and wrong.status is ClaimStatus.CANONICAL is not right.status:
        wrong, right = right, wrong
    chapter = session.get_one(Chapter, wrong.chapter_id if wrong else finding.chapter_id)
    book, version = _book_of(session, chapter.id), version_of(session, chapter)
    if not (span := locate(wrong.quote if wrong else finding.quote, version.text)):
        raise Conflict("Those words are no longer in the chapter. Look at the findings again.")
    name = session.get_one(Entity, finding.entity_id).name if finding.entity_id else ""
    truth = (
        f" What is true: {right.predicate} {right.value} (“{plain(right.quote)}”)." if right else ""
    )
    fault = f"{name and f'{name}: '}{finding.explanation}{truth}"
    is_swap = finding.rule == "fixed" or bool(
        wrong
        and right
        and wrong.predicate == right.predicate
        and finding.kind is FindingKind.CHANGED_FACT
    )
    return _Target(book, chapter, version, span, fault, wrong, right if is_swap else None)


def _in_the_locked_text(workspace: Workspace, session: Session, target: _Target) -> _Target | None:
    """Find the same fault in the locked version of a chapter that is being revised."""
    chapter, wrong = target.chapter, target.wrong
    if chapter.locked_version in (None, chapter.version):
        return None
    version = version_of(session, chapter, chapter.locked_version)
    if span := locate(target.quote, version.text):
        return replace(target, version=version, span=span)
    if not wrong:
        return None
    predicates = load_predicates(workspace.predicates_file)
    told = select(Claim).filter_by(
        chapter_id=chapter.id, entity_id=wrong.entity_id, working_at=None
    )
    for claim in session.exec(told.where(col(Claim.status).in_(HELD))):
        is_same = say_the_same(claim, wrong, target.book.language, predicates)
        if is_same and (span := locate(claim.quote, version.text)):
            return replace(target, version=version, span=span, wrong=claim)
    return None


def _carried_over(
    workspace: Workspace, locked: _Target, target: _Target, correction: _Correction
) -> _Correction:
    """Return for the locked text what `correction` is for the revision."""
    for span in (locked.span, locked.sentences):
        if plain(span.of(locked.version.text)) == plain(correction.span.of(target.version.text)):
            return replace(correction, span=span)
    if swap := _swap(workspace, locked):
        return swap
    if correction.is_the_authors or not setting_for(workspace, LlmRole.LOGIC, locked.book.id):
        raise Conflict(
            f"The locked text says it in other words: “{plain(locked.quote)}”. "
            "Lock the revision, and then fix it."
        )
    return _correction(workspace, locked, None)


def _swap(workspace: Workspace, target: _Target) -> _Correction | None:
    if not ((wrong := target.wrong) and (right := target.right)):
        return None
    language = target.book.language
    known = load_predicates(workspace.predicates_file).find(wrong.predicate)
    subject = " ".join([wrong.predicate, *(known.synonyms.get(language, ()) if known else ())])
    following = target.version.text[target.span.end : target.sentences.end]
    after = swapped(target.quote, following, wrong.value, right.value, subject, language)
    return _Correction(target.span, after) if after else None


def _correction(workspace: Workspace, target: _Target, own: str | None) -> _Correction:
    if own is not None:
        return _Correction(target.span, tidy_chapter(own), is_the_authors=True)
    if swap := _swap(workspace, target):
        return swap
    if not (setting := setting_for(workspace, LlmRole.LOGIC, target.book.id)):
        raise NeedsWording(target.quote)
    text, sentences = target.version.text, target.sentences
    purpose = Purpose("fix", target.book.id, chapter=target.chapter.number)
    model = model_for(workspace, LlmRole.LOGIC, setting, provider_context_for(workspace, purpose))
    start = text.rfind("\n", 0, target.span.start) + 1
    paragraph = text[start : target.span.end] + text[target.span.end :].partition("\n")[0]
    after = reworded(model, sentences.of(text), paragraph, target.fault, target.book.language)
    return _Correction(sentences, tidy_chapter(after))


def _claim_anew(workspace: Workspace, session: Session, target: _Target, quote: str) -> None:
    assert target.wrong and target.right and target.chapter.number
    claim = NewClaim(
        entity=session.get_one(Entity, target.wrong.entity_id).name,
        predicate=target.wrong.predicate,
        value=target.right.value,
        quote=quote,
        chapter=target.chapter.number,
    )
    store_claims(workspace, session, target.book, [claim], ClaimStatus.PROPOSED)


def _carry_reading(
    session: Session, target: _Target, version: ChapterVersion, before: str, after: str
) -> None:
    """Keep each part of Arthur's notes that has none of the words that were taken out."""
    if not (
        old := session.exec(select(ChapterAnalysis).filter_by(version_id=target.version.id)).first()
    ):
        return
    language = target.book.language
    gone = set(keywords(before, language)) - set(keywords(after, language))
    kept = ChapterAnalysis(version_id=version.id)
    for part in (
        {"summary", "facts"},
        {"handoff", "threads"},
        {"time_of_day", "conditions", "figures"},
    ):
        fields = old.model_dump(include=part)
        if not gone.intersection(keywords(str(list(fields.values())), language)):
            kept.sqlmodel_update(fields)
    session.add(kept)
