"""Which statements contradict each other, with no model. When in doubt, the rules keep quiet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from inkreel.canon import cross_predicate_rules, cues
from inkreel.canon.predicates import Predicate, PredicateKind, Predicates, ValueType
from inkreel.canon.quotes import narration
from inkreel.canon.statements import Contradiction, Stance, Statement
from inkreel.canon.values import differ, polarity, reading
from inkreel.canon.words import bare, value_stem, words
from inkreel.text.words import WORD

__all__ = ["Contradiction", "Stance", "Statement", "clashes", "doubts", "restated"]

_MAX_COMPARED = 8  # wordings of one fact that a new one is held against, so that time stays linear
_BIRTH = {"born", "birthplace", "birth_date", "birth_year"}
_HANDS = {"left_handed": ("left", "right"), "right_handed": ("right", "left")}
_ALTERABLE = {"height", "species", "sex", "surname", "full_name", "capital", "material", "emblem"}
_ALTERABLE |= {"floors", "rooms", "towers", "masts", "sibling_count", "country"}
_OF_AN_AGE = {"hair_colour", "beard_colour", "height"}  # a memory may show another
_CROSSINGS = (
    cross_predicate_rules.the_dead_act,
    cross_predicate_rules.lost_limbs_return,
    cross_predicate_rules.abilities_appear,
    cross_predicate_rules.only_children_have_siblings,
)


class _Fact(NamedTuple):
    statement: Statement
    reading: Any


def clashes(statements: Iterable[Statement], predicates: Predicates) -> list[Contradiction]:
    """Return one clash for each conflict, in the order in which a reader meets them."""
    stories: dict[int, list[tuple[Statement, Predicate]]] = defaultdict(list)
    for statement in sorted(statements, key=_order):
        if (predicate := predicates.find(statement.predicate)) and _is_true(statement, predicate):
            stories[statement.entity].append((statement, predicate))
    found: dict[tuple[Statement, Statement], Contradiction] = {}
    for story in stories.values():
        for rule in (*_CROSSINGS, _fixed_values_change, _numbers_fall):
            for clash in rule(story):
                found.setdefault((clash.earlier, clash.later), clash)
    return sorted(found.values(), key=lambda clash: (_order(clash.later), _order(clash.earlier)))


def doubts(
    statements: Iterable[Statement], predicates: Predicates
) -> list[tuple[Statement, Statement]]:
    """Return the pairs whose predicate is unknown and whose values differ, earlier first."""
    groups: dict[tuple[int, str], list[_Fact]] = defaultdict(list)
    for statement in sorted(statements, key=_order):
        if predicates.find(statement.predicate) or not _is_true(statement, None):
            continue
        if read := reading(statement.value, statement.language, None):
            key = statement.entity, predicates.key(statement.predicate)
            groups[key].append(_Fact(statement, read))
    pairs = (pair for facts in groups.values() for pair in _conflicts(facts, None))
    return sorted(pairs, key=lambda pair: _order(pair[1]))


def restated(predicate: str, value: str, language: str, predicates: Predicates) -> tuple[str, str]:
    """Return a predicate's key and a value, in one way for facts that can be put in several."""
    key = predicates.key(predicate)
    if key in _HANDS:
        return "handedness", _side(key, value)
    if key in ("born", "birth_year"):
        return "birth_date" if reading(value, language, ValueType.DATE) else "birthplace", value
    return key, value


def _side(predicate: str, value: str) -> str:
    answer = polarity(value)
    return value if answer is None else _HANDS[predicate][not answer]


def _order(statement: Statement) -> tuple[tuple[int, ...], int]:
    return statement.moment, statement.id


def _is_true(statement: Statement, predicate: Predicate | None) -> bool:
    if predicate and predicate.name == "speech":
        # What is said may be false, but whoever says it does speak.
        is_utterance = words(statement.quote) == words(statement.value)
        is_utterance |= polarity(statement.value) is True
        return statement.stance.is_true or (statement.stance is Stance.SAID and is_utterance)
    return statement.stance.is_true and not _is_only_spoken(statement)


def _is_only_spoken(statement: Statement) -> bool:
    """A quotation of dialogue with its tag is narration, but its value may be in the dialogue."""
    told = narration(statement.quote)
    if not statement.moment or told == statement.quote:
        return False
    value, whole, narrated = (
        {value_stem(word, statement.language) for word in words(text) if len(word) > 2}
        for text in (statement.value, statement.quote, told)
    )
    return bool(value & whole) and not value & narrated


def _fixed_values_change(story: cross_predicate_rules.Story) -> Iterator[Contradiction]:
    # A change that the text explains begins a new run, and only values of one run are compared.
    runs: dict[tuple[str, ValueType], list[list[_Fact]]] = defaultdict(lambda: [[]])
    for statement, predicate in story:
        if predicate.nature is not PredicateKind.FIXED or predicate.name == "only_child":
            continue
        if predicate.name in _OF_AN_AGE and statement.stance is Stance.REMEMBERED:
            continue
        if predicate.values is ValueType.COLOUR or predicate.name in _ALTERABLE:
            both = f"{statement.value}. {statement.quote}"
            if any(cue.is_in(both, statement.language) for cue in (cues.DISGUISE, cues.PASSING)):
                continue
            if predicate.name in _OF_AN_AGE and cues.GROWN.is_in(both, statement.language):
                runs[predicate.label("en"), predicate.values].append([])
            if statement.moment and cues.CHANGE.is_in(both, statement.language):
                runs[predicate.label("en"), predicate.values].append([])
                continue
        for label, kind, value in _facets(statement, predicate):
            if read := reading(value, statement.language, kind):
                runs[label, kind][-1].append(_Fact(statement, read))
    for (label, kind), of_label in runs.items():
        for earlier, later in (pair for run in of_label for pair in _conflicts(run, kind)):
            explanation = f"{label.capitalize()} was “{earlier.value}”, and is now “{later.value}”."
            yield Contradiction(earlier, later, "fixed", explanation)


def _facets(statement: Statement, predicate: Predicate) -> Iterator[tuple[str, ValueType, str]]:
    """Yield each fixed thing that the statement tells: "born" gives a date, a place or both."""
    name, value = predicate.name, statement.value
    if name in _HANDS:
        yield "handedness", ValueType.SIDE, _side(name, value)
    elif name in _BIRTH:
        if name != "birthplace":
            yield "birth date", ValueType.DATE, value
        is_date = name == "born" and reading(value, statement.language, ValueType.DATE)
        if name in ("born", "birthplace") and not is_date:
            yield "birthplace", ValueType.PLACE, _as_written(statement)
    elif predicate.values in (ValueType.PERSON, ValueType.PLACE):
        yield predicate.label("en"), predicate.values, _as_written(statement)
    else:
        yield predicate.label("en"), predicate.values, value


def _as_written(statement: Statement) -> str:
    """Let the quotation tell a name typed in small letters from a description."""
    if not statement.value.islower():
        return statement.value
    language = statement.language
    written = {value_stem(bare(w), language): w[0].isupper() for w in WORD.findall(statement.quote)}
    capitals = {
        w: written.get(value_stem(bare(w), language)) for w in WORD.findall(statement.value)
    }
    if not any(capitals.values()):
        return "" if False in capitals.values() else statement.value
    return re.sub(WORD, lambda w: w[0].title() if capitals[w[0]] else w[0], statement.value)


def _conflicts(facts: list[_Fact], kind: ValueType | None) -> Iterator[tuple[Statement, Statement]]:
    """Hold each fact against what was first established, and report each other value once."""
    established: list[_Fact] = []
    reported: list[_Fact] = []
    seen = set()
    for fact in facts:
        if (wording := (bare(fact.statement.predicate), bare(fact.statement.value))) in seen:
            continue
        seen.add(wording)
        against = next((old for old in established if _differ(old, fact, kind)), None)
        if not against:
            established = [*established, fact][:_MAX_COMPARED]
        elif not any(_repeats(fact, old, against, kind) for old in reported[-_MAX_COMPARED:]):
            reported.append(fact)
            yield against.statement, fact.statement


def _repeats(fact: _Fact, reported: _Fact, against: _Fact, kind: ValueType | None) -> bool:
    return not _differ(reported, fact, kind) and _differ(against, reported, kind)


def _differ(a: _Fact, b: _Fact, kind: ValueType | None) -> bool:
    first, second = a.statement, b.statement
    if first.value_entity is not None and first.value_entity == second.value_entity:
        return False
    if kind is ValueType.WORDS and first.language != second.language:
        return False  # they may be translations
    return differ(a.reading, b.reading, kind)


def _numbers_fall(story: cross_predicate_rules.Story) -> Iterator[Contradiction]:
    """After a fall the count goes on from the lower number, so that one slip is one clash."""
    last: dict[str, _Fact] = {}
    for statement, predicate in story:
        if (
            predicate.values is not ValueType.RISING
            or predicate.nature is not PredicateKind.CHANGING
        ):
            continue
        text, language = f"{statement.value}. {statement.quote}", statement.language
        read = reading(statement.value, language, ValueType.RISING)
        if not read or not statement.is_dated or cues.NOT_A_FULL_COUNT.is_in(text, language):
            continue
        old = last.get(predicate.name)
        # Another book may be a prequel.
        if old and read < old.reading and old.statement.moment[0] == statement.moment[0]:
            explanation = (
                f"{predicate.label('en').capitalize()} was “{old.statement.value}”, "
                f"and has fallen to “{statement.value}”."
            )
            yield Contradiction(old.statement, statement, "falling", explanation)
        if not old or read != old.reading:
            last[predicate.name] = _Fact(statement, read)
