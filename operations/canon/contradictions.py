"""Working out a universe's contradictions from its claims, by rule and with no model."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select as select_many
from sqlmodel import Session, col, func, select

from inkreel.assets import key_of
from inkreel.canon.duplicate_claims import say_the_same
from inkreel.canon.predicates import Predicates, load_predicates
from inkreel.canon.quotes import locate
from inkreel.canon.rules import Contradiction, Stance, Statement, clashes, doubts
from models.queries.books import version_of
from models.queries.claims import HELD, chapters_in_universe
from models.queries.disguises import person_id
from models.queries.entities import cast_of, entities_of
from models.queries.plans import books_before
from models.tables import (
    Book,
    Chapter,
    Claim,
    Entity,
    Finding,
    FindingKind,
    FindingState,
    Series,
    Universe,
)
from models.workspace import Workspace
from operations.canon.audits import audit_entities
from operations.canon.changed_facts import follow_reliance
from operations.canon.claim_anchors import follow_text_in

JUDGED = "judged"
_TIMELESS_RULES = ("fixed", "only child", JUDGED)
_BOOKS_IN_A_SERIES = 1000


@dataclass
class ClaimSet:
    """The claims that the working text of a universe holds."""

    session: Session
    predicates: Predicates
    statements: list[Statement]
    chapter_ids: dict[int, int]
    """By claim."""
    findings: list[Finding]
    """Its contradictions so far, in every state."""

    @classmethod
    def of(cls, workspace: Workspace, session: Session, book: Book) -> "ClaimSet":
        cast, statements, chapter_ids = cast_of(session, book), [], {}
        story = [(c, b) for c, b in chapters_in_universe(session, book.id) if not b.archived]
        shelf = {b.id: _place_of(session, b) for b in {b.id: b for _, b in story}.values()}
        places = {c.id: (shelf[b.id], c.number or 0, b.language) for c, b in story}
        fields = Claim.id, Claim.entity_id, Claim.predicate, Claim.value, Claim.quote, Claim.stance
        rows = select_many(*map(col, (*fields, Claim.chapter_id, Claim.working_at))).where(
            col(Claim.chapter_id).in_(places),
            col(Claim.status).in_(HELD),
            col(Claim.working_at).is_not(None),
        )
        people = {id_: person_id(entity) for id_, entity in cast.by_id.items()}
        session.flush()
        found: Any = session.connection().execute(rows)
        for id_, entity, predicate, value, quote, stance, chapter, at in found:
            book_place, number, language = places[chapter]
            named, chapter_ids[id_] = cast.exactly(value), chapter
            meant = person_id(named) if named else None
            told = (book_place, number, at), language, Stance(stance), meant
            person = people.get(entity, entity)
            statements.append(Statement(id_, person, predicate, value, quote, *told))
        own = select(Finding).filter_by(kind=FindingKind.CONTRADICTION)
        findings = [
            f for f in session.exec(own.order_by(col(Finding.id))) if f.entity_id in cast.by_id
        ]
        return cls(
            session, load_predicates(workspace.predicates_file), statements, chapter_ids, findings
        )

    def doubts(self) -> list[Contradiction]:
        """Return the pairs that only a model can judge."""
        return [
            Contradiction(*pair, JUDGED, "") for pair in doubts(self.statements, self.predicates)
        ]

    def unjudged(self) -> list[Contradiction]:
        settled = (FindingState.OPEN, FindingState.CLEARED, FindingState.IGNORED)
        judged = {(f.entity_id, f.key) for f in self.findings if f.state in settled}
        ignored = [finding for finding in self.findings if finding.state is FindingState.IGNORED]
        return [
            doubt
            for doubt in self.doubts()
            if (doubt.later.entity, self.key(doubt)) not in judged
            and not self.is_ignored(
                doubt, (f for f in ignored if f.entity_id == doubt.later.entity)
            )
        ]

    def key(self, clash: Contradiction) -> str:
        if clash.rule == JUDGED:  # a verdict is of these very words
            return key_of(sorted((s.quote, s.value) for s in (clash.earlier, clash.later)))
        if clash.rule not in ("fixed", "falling"):  # whatever the dead do, it is one fault
            lack = self.predicates.key(clash.earlier.predicate)
            return key_of(clash.rule, lack if clash.rule == "ability" else "")
        values = sorted(side.value.casefold() for side in (clash.earlier, clash.later))
        return key_of(clash.rule, self.predicates.key(clash.later.predicate), values)

    def finding_for(self, clash: Contradiction) -> Finding:
        earlier, later = clash.earlier, clash.later
        return Finding(
            kind=FindingKind.CONTRADICTION,
            key=self.key(clash),
            rule=clash.rule,
            rule_digest=key_of([self.predicates.digest(s.predicate) for s in (earlier, later)]),
            explanation=clash.explanation,
            entity_id=later.entity,
            chapter_id=self.chapter_ids[later.id],
            quote=later.quote,
            claim_id=later.id,
            earlier_chapter_id=self.chapter_ids[earlier.id],
            earlier_quote=earlier.quote,
            earlier_claim_id=earlier.id,
        )

    def is_ignored(self, clash: Contradiction, ignored: Iterable[Finding]) -> bool:
        """It is the same conflict if its values agree with those of one that was ignored."""
        sides, language = (clash.earlier, clash.later), clash.later.language
        for finding in ignored:
            if finding.key == self.key(clash):
                return True
            ids = filter(None, (finding.earlier_claim_id, finding.claim_id))
            old = [self.session.get_one(Claim, claim_id) for claim_id in ids]
            if finding.rule == clash.rule and len(old) == len(sides):
                for claims in (old, old[::-1]):
                    pairs = zip(claims, sides, strict=True)
                    if all(say_the_same(a, b, language, self.predicates) for a, b in pairs):
                        return True
        return False


def reconcile(workspace: Workspace, book_id: int) -> None:
    """Bring the findings of the book's universe up to date. It is cheap if nothing has changed."""
    with workspace.db.write() as session:
        book = session.get_one(Book, book_id)
        follow_text_in(workspace, session, book_id)
        audit_entities(session, book)
        _drop_unquotable(session, book)
        universe_id = session.get_one(Series, book.series_id).universe_id
        universe = session.get(Universe, universe_id) if universe_id else None
        if universe and universe.reconciled != (
            state := _state(workspace, session, book, universe)
        ):
            _file_contradictions(ClaimSet.of(workspace, session, book))
            follow_reliance(workspace, session, {e.id for e in entities_of(session, book)})
            universe.reconciled = state


def _file_contradictions(record: ClaimSet) -> None:
    still_open: dict[tuple[object, ...], Finding] = {}
    ignored: dict[int | None, list[Finding]] = {}
    for finding in record.findings:
        if finding.state is FindingState.OPEN:
            still_open[_identity(finding)], finding.state = finding, FindingState.STALE
        elif finding.state is FindingState.IGNORED:
            ignored.setdefault(finding.entity_id, []).append(finding)
    filed = set()
    for clash in (*clashes(record.statements, record.predicates), *record.doubts()):
        new = record.finding_for(clash)
        is_repeat = (new.entity_id, new.key) in filed
        if (
            is_repeat
            or not _is_in_order(clash)
            or record.is_ignored(clash, ignored.get(new.entity_id, ()))
        ):
            continue
        filed.add((new.entity_id, new.key))
        if old := still_open.get(_identity(new)):
            old.state = FindingState.OPEN
        elif clash.rule != JUDGED:
            record.session.add(new)


def _place_of(session: Session, book: Book) -> int:
    """A chain of sequels counts as one series, though it may pass through several."""
    chain = [*books_before(session, book), book]
    return chain[0].series_id * _BOOKS_IN_A_SERIES + len(chain)


def _identity(finding: Finding) -> tuple[object, ...]:
    sides = {(finding.claim_id, finding.quote), (finding.earlier_claim_id, finding.earlier_quote)}
    return finding.entity_id, finding.key, frozenset(sides), finding.rule_digest


def _is_in_order(clash: Contradiction) -> bool:
    """Two series of one universe have no order in time: either may be the prequel."""
    series = {side.moment[0] // _BOOKS_IN_A_SERIES for side in (clash.earlier, clash.later)}
    return clash.rule in _TIMELESS_RULES or len(series) == 1


def _drop_unquotable(session: Session, book: Book) -> None:
    quoting = select(Finding, Chapter).join(Chapter, col(Chapter.id) == Finding.chapter_id)
    quoting = quoting.where(
        Finding.state == FindingState.OPEN, Finding.kind != FindingKind.CONTRADICTION
    )
    for finding, chapter in session.exec(quoting).all():
        is_gone = finding.quote and not locate(finding.quote, version_of(session, chapter).text)
        if is_gone or chapter.number is None:
            finding.state = FindingState.STALE


def _state(workspace: Workspace, session: Session, book: Book, universe: Universe) -> str:
    story = [
        (
            c.id,
            c.number,
            c.version,
            c.locked_version,
            b.sequel_of_id,
            b.position,
            b.series_id,
            b.language,
            b.archived,
        )
        for c, b in chapters_in_universe(session, book.id)
    ]
    entities = select(func.count(), func.max(Entity.id), func.total(Entity.revision))
    claims = select(func.count(), func.max(Claim.id), func.total(Claim.revision)).join(Entity)
    sums = [
        list(session.exec(q.where(Entity.universe_id == universe.id)).one())
        for q in (entities, claims)
    ]
    file, predicates = workspace.predicates_file, load_predicates(workspace.predicates_file)
    rules = [
        *map(predicates.digest, predicates.names()),
        file.is_file() and file.read_bytes().hex(),
    ]
    return key_of(story, sums, rules)
