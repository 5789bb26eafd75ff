"""Working out a universe's contradictions from its claims, by rule and without a model."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from sqlalchemy import select as select_many
from sqlmodel import Session, col, func, select

from inkreel.assets import key_of
from inkreel.canon.duplicates import say_the_same
from inkreel.canon.predicates import Predicates, load_predicates
from inkreel.canon.quotes import locate
from inkreel.canon.rules import find_contradictions, find_doubtful_pairs
from inkreel.canon.statements import Contradiction, Stance, Statement
from models.queries.books import version_of
from models.queries.canon import HELD, chapters_in_universe
from models.queries.entities import cast_of, entities_of, person_id
from models.queries.series import books_before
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
from operations.canon.changed_facts import recheck_changed_facts
from operations.canon.claim_anchors import update_anchors_in
from operations.canon.duplicate_entities import flag_duplicates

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
    """The id of each claim's chapter, by the claim's id."""
    findings: list[Finding]
    """The universe's stored contradictions, in every state."""

    def __post_init__(self) -> None:
        self.ignored: dict[int | None, list[Finding]] = {}  # by entity
        for finding in self.findings:
            if finding.state is FindingState.IGNORED:
                self.ignored.setdefault(finding.entity_id, []).append(finding)

    @classmethod
    def of(cls, workspace: Workspace, session: Session, book: Book) -> "ClaimSet":
        cast, statements, chapter_ids = cast_of(session, book), [], {}
        story = [(c, b) for c, b in chapters_in_universe(session, book.id) if not b.archived]
        positions = {b.id: _position_of(session, b) for b in {b.id: b for _, b in story}.values()}
        places = {c.id: (positions[b.id], c.number or 0, b.language) for c, b in story}
        fields = Claim.id, Claim.entity_id, Claim.predicate, Claim.value, Claim.quote, Claim.stance
        query = select_many(*map(col, (*fields, Claim.chapter_id, Claim.working_at))).where(
            col(Claim.chapter_id).in_(places),
            col(Claim.status).in_(HELD),
            col(Claim.working_at).is_not(None),
        )
        people = {id_: person_id(entity) for id_, entity in cast.by_id.items()}
        session.flush()
        rows: Any = session.connection().execute(query)
        for id_, entity_id, predicate, value, quote, stance, chapter_id, at in rows:
            position, number, language = places[chapter_id]
            chapter_ids[id_] = chapter_id
            person, named = people.get(entity_id, entity_id), cast.exactly(value)
            moment, meant = (position, number, at), person_id(named) if named else None
            statements.append(
                Statement(
                    id_, person, predicate, value, quote, moment, language, Stance(stance), meant
                )
            )
        stored = select(Finding).filter_by(kind=FindingKind.CONTRADICTION).order_by(col(Finding.id))
        findings = [finding for finding in session.exec(stored) if finding.entity_id in cast.by_id]
        predicates = load_predicates(workspace.predicates_file)
        return cls(session, predicates, statements, chapter_ids, findings)

    def doubts(self) -> list[Contradiction]:
        """Return the pairs that only a model can judge."""
        pairs = find_doubtful_pairs(self.statements, self.predicates)
        return [Contradiction(earlier, later, JUDGED, "") for earlier, later in pairs]

    def unjudged(self) -> list[Contradiction]:
        decided = (FindingState.OPEN, FindingState.CLEARED, FindingState.IGNORED)
        judged = {(f.entity_id, f.key) for f in self.findings if f.state in decided}
        new = (d for d in self.doubts() if (d.later.entity, self.key(d)) not in judged)
        return [doubt for doubt in new if not self.is_ignored(doubt)]

    def key(self, clash: Contradiction) -> str:
        if clash.rule == JUDGED:  # a verdict is of these very words
            return key_of(sorted((s.quote, s.value) for s in (clash.earlier, clash.later)))
        if clash.rule not in ("fixed", "falling"):  # whatever the dead do is one finding
            predicate = self.predicates.key(clash.earlier.predicate)
            return key_of(clash.rule, predicate if clash.rule == "ability" else "")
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

    def is_ignored(self, clash: Contradiction) -> bool:
        """Say whether the author has ignored it, or one whose values agree with its own."""
        sides, language = (clash.earlier, clash.later), clash.later.language
        for finding in self.ignored.get(clash.later.entity, ()):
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
        update_anchors_in(workspace, session, book_id)
        flag_duplicates(session, book)
        _retire_unquotable(session)
        universe_id = session.get_one(Series, book.series_id).universe_id
        universe = session.get(Universe, universe_id) if universe_id else None
        if universe is None:
            return
        fingerprint = _fingerprint(workspace, session, book, universe)
        if universe.reconciled != fingerprint:
            _store_contradictions(ClaimSet.of(workspace, session, book))
            recheck_changed_facts(workspace, session, {e.id for e in entities_of(session, book)})
            universe.reconciled = fingerprint


def _store_contradictions(claims: ClaimSet) -> None:
    """Add the new contradictions, and mark as stale the open ones that have gone."""
    were_open = {}
    for finding in claims.findings:
        if finding.state is FindingState.OPEN:
            were_open[_identity(finding)] = finding
            finding.state = FindingState.STALE
    seen = set()
    for found in (*find_contradictions(claims.statements, claims.predicates), *claims.doubts()):
        new = claims.finding_for(found)
        if (new.entity_id, new.key) in seen or not _is_in_order(found) or claims.is_ignored(found):
            continue
        seen.add((new.entity_id, new.key))
        if old := were_open.get(_identity(new)):
            old.state = FindingState.OPEN
        elif found.rule != JUDGED:
            claims.session.add(new)


def _position_of(session: Session, book: Book) -> int:
    """Return a number that orders the books. A chain of sequels counts as one series."""
    chain = [*books_before(session, book), book]
    return chain[0].series_id * _BOOKS_IN_A_SERIES + len(chain)


def _identity(finding: Finding) -> tuple[object, ...]:
    sides = {(finding.claim_id, finding.quote), (finding.earlier_claim_id, finding.earlier_quote)}
    return finding.entity_id, finding.key, frozenset(sides), finding.rule_digest


def _is_in_order(clash: Contradiction) -> bool:
    """Say whether the two claims' order is known or irrelevant. Two series have no order."""
    series = {side.moment[0] // _BOOKS_IN_A_SERIES for side in (clash.earlier, clash.later)}
    return clash.rule in _TIMELESS_RULES or len(series) == 1


def _retire_unquotable(session: Session) -> None:
    """Mark as stale the other kinds of finding whose quotation or chapter has gone."""
    quoting = select(Finding, Chapter).join(Chapter, col(Chapter.id) == Finding.chapter_id)
    quoting = quoting.where(Finding.kind != FindingKind.CONTRADICTION)
    for finding, chapter in session.exec(quoting.where(Finding.state == FindingState.OPEN)).all():
        is_gone = finding.quote and not locate(finding.quote, version_of(session, chapter).text)
        if is_gone or chapter.number is None:
            finding.state = FindingState.STALE


def _fingerprint(workspace: Workspace, session: Session, book: Book, universe: Universe) -> str:
    """Return a key of all that the contradictions depend on."""
    of_chapter = attrgetter("id", "number", "version", "locked_version")
    of_book = attrgetter("sequel_of_id", "position", "series_id", "language", "archived")
    story = [of_chapter(c) + of_book(b) for c, b in chapters_in_universe(session, book.id)]
    entities = select(func.count(), func.max(Entity.id), func.total(Entity.revision))
    claims = select(func.count(), func.max(Claim.id), func.total(Claim.revision)).join(Entity)
    in_universe = Entity.universe_id == universe.id
    sums = [list(session.exec(query.where(in_universe)).one()) for query in (entities, claims)]
    file, predicates = workspace.predicates_file, load_predicates(workspace.predicates_file)
    own_rules = file.read_bytes().hex() if file.is_file() else False
    return key_of(story, sums, [*map(predicates.digest, predicates.names()), own_rules])
