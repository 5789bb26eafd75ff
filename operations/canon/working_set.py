"""The entities that bear on a chapter, and the best facts about them. It calls no provider."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select as select_many
from sqlalchemy.orm import aliased
from sqlmodel import Session, and_, case, col, func, or_, select

from inkreel.canon.predicates import PredicateKind, load_predicates
from inkreel.canon.rules import Stance
from inkreel.providers.registry import embedder_for
from inkreel.text.keywords import keywords, query_keywords
from models.queries.claims import ESTABLISHED, chapters_in_universe
from models.queries.entities import Cast
from models.queries.plans import WrittenChapter, books_before
from models.tables import Book, ChapterVersion, Claim, ClaimStatus, Entity, EntityVector, Relation
from models.workspace import Workspace
from operations.canon.dated_cast import DatedCast
from operations.providers.embedder_choice import embedder_in_use

_RECENT_WEIGHTS = (0.6, 0.45, 0.3)
"""For the last chapter and the two before it. Whoever has been away for longer drops out."""
_STEPS, _STEP_WEIGHT = 2, 0.5
_LIKE_NEIGHBOURS = 2
_REACH = 1.5  # times the distance at which the embedder takes two descriptions for one
_MAX_ENTITIES, _MOST_FACTS = 40, 40
_CANDIDATES = 6  # for each entity and predicate, beside its first and its canonical claims
_PASSING = ("speech", "action")


@dataclass(frozen=True)
class ActiveEntity:
    entity: Entity
    weight: float
    why: str


def working_set(
    workspace: Workspace,
    session: Session,
    cast: DatedCast,
    told: Sequence[WrittenChapter],
    planned: str,
    so_far: str,
) -> list[ActiveEntity]:
    """Return the weightiest first."""
    found: dict[int, ActiveEntity] = {}

    def offer(entity: Entity, weight: float, why: str) -> None:
        if entity.id not in found or found[entity.id].weight < weight:
            found[entity.id] = ActiveEntity(entity, weight, why)

    for text, weight, why in ((planned, 1, "in the plan"), (so_far, 0.8, "in the text so far")):
        for entity in cast.named_in(text):
            offer(entity, weight, why)
    frontier = _best(found)
    for one, weight in zip(reversed(told), _RECENT_WEIGHTS, strict=False):
        for entity in cast.named_in(session.get_one(ChapterVersion, one.version_id).text):
            offer(entity, weight, f"active in chapter {one.chapter.number}")
    likeness, reached = (
        _Likeness(workspace, session, cast),
        {active.entity.id for active in frontier},
    )
    for _ in range(_STEPS):
        sources = {active.entity.id: active for active in frontier}
        links = [*_related(session, cast, list(sources), told), *likeness.near(list(sources))]
        links = [(a, b, how) for a, b, how in links if b in cast.by_id and b not in reached]
        for source, neighbour, how in links:
            known = sources[source]
            offer(cast.by_id[neighbour], known.weight * _STEP_WEIGHT, f"{how} {known.entity.name}")
        frontier = _best({neighbour: found[neighbour] for _, neighbour, _ in links})
        reached.update(neighbour for _, neighbour, _ in links)
    return _best(found)


def best_facts(
    workspace: Workspace,
    session: Session,
    book: Book,
    cast: DatedCast,
    told: Sequence[WrittenChapter],
    active: Sequence[ActiveEntity],
    beats: str,
) -> list[str]:
    """Return one for each entity and predicate, as of the end of what is `told`."""
    predicates, by_id = load_predicates(workspace.predicates_file), {a.entity.id: a for a in active}
    asked = set(query_keywords(beats, book.language))
    others = _chapters_elsewhere(session, book, told)
    order = {id_: place for place, id_ in enumerate([*others, *(one.chapter.id for one in told)])}
    best: dict[tuple[int, str], tuple[tuple[float, ...], float, str]] = {}
    row_ids = [row_id for figure_id in by_id for row_id in cast.row_ids(figure_id)]
    for claim in _candidates(session, row_ids, order):
        predicate, owner = predicates.find(claim.predicate), by_id.get(cast.subject_of(claim) or 0)
        if not owner or (predicate and predicate.name in _PASSING):
            continue
        label = predicate.label(book.language) if predicate else claim.predicate
        nature = predicate.nature if predicate else PredicateKind.MANY
        if order[claim.chapter_id] < len(others) and nature is not PredicateKind.FIXED:
            continue  # nobody knows whether it has happened yet
        fit = len(asked.intersection(keywords(f"{label} {claim.value}", book.language)))
        place, at = order[claim.chapter_id], claim.told_at or claim.working_at or 0
        is_ruling = claim.status is ClaimStatus.CANONICAL
        rank = {
            PredicateKind.FIXED: (is_ruling, -place, -at, -claim.id),
            PredicateKind.CHANGING: (
                claim.stance != Stance.REMEMBERED,
                place,
                at,
                is_ruling,
                claim.id,
            ),
            PredicateKind.MANY: (fit, is_ruling, place, at, claim.id),
        }[nature]
        lasts = nature is PredicateKind.FIXED or bool(predicate and predicate.name == "status")
        entry = (
            rank,
            owner.weight * (1 + fit + lasts / 2),
            f"{owner.entity.name}, {label}: {claim.value}",
        )
        key = owner.entity.id, predicates.key(claim.predicate)
        best[key] = max(best.get(key, entry), entry)
    scored = sorted((-score, text) for _, score, text in best.values())
    return [cast.shorten(text) for _, text in scored[:_MOST_FACTS]]


def _chapters_elsewhere(session: Session, book: Book, told: Sequence[WrittenChapter]) -> list[int]:
    """Return those of the universe's other series that neither precede this one nor follow it."""
    story = chapters_in_universe(session, book.id)
    chained = {book.series_id, *(one.book.series_id for one in told)}
    others = {b.id: b for _, b in story if b.series_id not in chained and not b.archived}
    apart = {
        other.id
        for other in others.values()
        if not any(earlier.series_id in chained for earlier in books_before(session, other))
    }
    return [chapter.id for chapter, owner in story if owner.id in apart]


def _best(found: dict[int, ActiveEntity]) -> list[ActiveEntity]:
    return sorted(found.values(), key=lambda a: (-a.weight, a.entity.id))[:_MAX_ENTITIES]


def _candidates(session: Session, entity_ids: list[int], order: dict[int, int]) -> Sequence[Claim]:
    """A hero may have thousands of claims, so the database picks those that could be the best."""
    if not order:
        return []
    moment = case(order, value=Claim.chapter_id) * 10**9 + func.coalesce(
        Claim.told_at, Claim.working_at
    )
    group = col(Claim.entity_id), col(Claim.predicate)
    is_told = col(Claim.told_at).is_not(None)
    # The author's ruling holds even while only a revision has its words.
    is_ruling = and_(Claim.status == ClaimStatus.CANONICAL, col(Claim.working_at).is_not(None))
    # Until the chapter of a ruling, the story has told only what that overrules.
    later = aliased(Claim)
    ahead = select(later.id).where(
        later.id == Claim.overruled_by, col(later.chapter_id).not_in(order)
    )
    holds = or_(is_ruling, and_(is_told, or_(col(Claim.status).in_(ESTABLISHED), ahead.exists())))
    ranked = select_many(
        col(Claim.id),
        col(Claim.status),
        func.row_number()
        .over(partition_by=group, order_by=(moment.desc(), col(Claim.id)))
        .label("age"),
        func.count().over(partition_by=group).label("of"),
    ).where(
        col(Claim.entity_id).in_(entity_ids),
        col(Claim.chapter_id).in_(order),
        holds,
        col(Claim.stance).in_([stance.value for stance in Stance if stance.is_true]),
    )
    c = ranked.subquery().c
    chosen = select(c.id).where(
        or_(c.age <= _CANDIDATES, c.age == c.of, c.status == ClaimStatus.CANONICAL)
    )
    return session.exec(select(Claim).where(col(Claim.id).in_(chosen))).all()


def _related(
    session: Session, cast: DatedCast, ids: list[int], told: Sequence[WrittenChapter]
) -> list[tuple[int, int, str]]:
    rows = [row_id for figure_id in ids for row_id in cast.row_ids(figure_id)]
    known = col(Relation.chapter_id).in_([one.chapter.id for one in told])
    query = select(Relation.entity_id, Relation.other_id).where(
        or_(col(Relation.entity_id).in_(rows), col(Relation.other_id).in_(rows)),
        or_(col(Relation.chapter_id).is_(None), known),
    )
    stored = session.exec(query.order_by(col(Relation.id)))
    pairs = ((cast.figure_id(first), cast.figure_id(second)) for first, second in stored)
    both_ways = (way for pair in pairs for way in (pair, pair[::-1]))
    return [(source, other, "related to") for source, other in both_ways if source in ids]


class _Likeness:
    def __init__(self, workspace: Workspace, session: Session, cast: Cast) -> None:
        import numpy as np

        embedder = embedder_for(embedder_in_use(workspace)).name
        stored = select(EntityVector.entity_id, EntityVector.vector).filter_by(embedder=embedder)
        rows = sorted(row for row in session.exec(stored) if row[0] in cast.by_id)
        self._ids = [row[0] for row in rows]
        self._vectors = np.array([np.frombuffer(row[1], np.float32) for row in rows])
        self._reach = _REACH * workspace.catalogue.reuse_distance_of(embedder)

    def near(self, ids: list[int]) -> list[tuple[int, int, str]]:
        import numpy as np

        links = []
        for row, source in enumerate(self._ids):
            if source in ids:
                distances = 1 - np.einsum("ij,j", self._vectors, self._vectors[row])
                nearest = distances.argsort(kind="stable")[: _LIKE_NEIGHBOURS + 1]
                links += [
                    (source, self._ids[n], "like")
                    for n in nearest
                    if n != row and distances[n] < self._reach
                ]
        return links
