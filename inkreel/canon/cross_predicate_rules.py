"""Conflicts across predicates. Each rule reads one entity's true statements, in story order."""

import re
from collections.abc import Iterator, Sequence

from inkreel.canon import cues, lexicon
from inkreel.canon.cues import CuePhrases
from inkreel.canon.predicates import Predicate
from inkreel.canon.quotes import narration
from inkreel.canon.statements import Contradiction, Statement
from inkreel.canon.values import exact_number, polarity
from inkreel.canon.words import fold_text, words

Story = Sequence[tuple[Statement, Predicate]]

_OF_THE_DEAD = {"death_date", "death_place", "cause_of_death", "killed_by", "age_at_death"}
_OF_THE_DEAD |= {"burial_place"}
_OF_THE_BODY = {"status", "injury", "disability", "illness", "lost_limb", "appearance", "trait"}
_OF_THE_BODY |= {"inability", "skill"}
_SIBLINGS = {"sibling", "brother", "sister", "twin"}
_SIBLINGS |= {"sibling_count", "brother_count", "sister_count"}
_OF_THE_FAMILY = _SIBLINGS | {"status", "trait", "relative", "birth_order"}
_DYING = re.compile(r"(dies|died|is killed|was killed|drowns|drowned|(ze|u)mrel\w?|umira)\b")
_ONLY_CHILD = CuePhrases("only child|no siblings", r"jedinac\w+|jedine dite")
_LIMB = {
    "hand": CuePhrases(
        "hands?|arms?|fists?|palms?", r"ru[kc]\w+|paz[ei]\w*|pest\w*|dlan\w*|obouruc"
    ),
    "foot": CuePhrases("foot|feet|legs?", r"no[hz](a|y|u|e|ou|ama)|chodidl\w+"),
}
_SMALL_PART = CuePhrases(
    r"fingers?|thumb|toes?|glove|feeling|use|grip", r"prst\w*|pal(ec|ce)|rukavic\w+"
)
# The predicate that states an ability, the one that uses it, words for its lack, and for its use.
_ABILITIES = (
    ("eyesight", "sees", CuePhrases("blind|sightless", r"slep[ya]|nevidom\w+|oslepl\w?"), None),
    ("hearing", "hears", CuePhrases("deaf", r"hluch[ya]|neslysici|ohluchl\w?"), None),
    ("power_of_speech", "speech", CuePhrases("mute", r"nem[ya](?! \w)|onemel\w?"), None),
    (
        "literacy",
        "reads",
        CuePhrases(r"illiterate|(cannot|can't|not) read", r"negramotn\w+|neum\w+ cist"),
        CuePhrases("reads?", r"(pre)?(cte|cetl\w?)"),
    ),
    (
        "swimming",
        "swims",
        CuePhrases(r"(cannot|can't|not) swim", r"neplav(ec|kyne)|neum\w+ plavat"),
        CuePhrases("swims?|swam", r"(pre|do|u)?plav(e|al\w?)"),
    ),
)
_PARTLY = CuePhrases(
    r"one|left|right|half|nearly|almost|partly|colou?r|with|to|temporar\w+",
    r"jedno|leve|prave|napul|skoro|temer|docasne",
)
_OTHER_MEANS = CuePhrases(
    r"signs?|signed|braille|wrote|gestur\w+|mouthed", r"znak\w+|napsal\w?|posun\w+"
)


def find_acts_after_death(story: Story) -> Iterator[Contradiction]:
    death, is_reported = None, False
    for statement, predicate in story:
        if not statement.is_dated:
            continue
        if _returns_to_life(statement, predicate):
            death, is_reported = None, False
        elif (is_alive := _is_alive(statement, predicate)) is False:
            death = death or statement
        elif death and not is_reported and _follows(statement, death):
            if is_alive:
                what = "alive"
            elif predicate.needs_life and _is_in_person(statement, predicate, death):
                what = f"shown living ({predicate.label('en')}: “{statement.value}”)"
            else:
                continue
            is_reported = True
            yield Contradiction(death, statement, "dead", f"Dead, but later {what}.")


def find_lost_limbs_in_use(story: Story) -> Iterator[Contradiction]:
    lost: dict[tuple[str, str], Statement] = {}
    resolved = set()
    for statement, predicate in story:
        if not statement.is_dated:
            continue
        value, language = statement.value, statement.language
        tells_loss = predicate.name in _OF_THE_BODY and cues.LOSS.is_in_value(value, language)
        is_loss = tells_loss or predicate.name == "lost_limb"
        if is_loss and not _SMALL_PART.is_in(value, language):
            for limb in _limbs(f"{value} {statement.predicate}", language):
                lost.setdefault(limb, statement)
        if not lost:
            continue
        if _has_cue(cues.PROSTHESIS, statement):
            resolved |= set(_limbs(value, language))
        elif predicate.name in ("action", "holding") and not _is_past(statement):
            if _has_cue(cues.LOSS, statement):
                continue
            for limb in _limbs(f"{value} {statement.predicate}", language):
                if limb in lost and limb not in resolved and _follows(statement, lost[limb]):
                    resolved.add(limb)
                    explanation = f"The {' '.join(limb)} was lost, but is used later."
                    yield Contradiction(lost[limb], statement, "lost limb", explanation)


def find_unexplained_abilities(story: Story) -> Iterator[Contradiction]:
    for ability, use, lack_cue, use_cue in _ABILITIES:
        lack = None
        for statement, predicate in story:
            name, value, language = predicate.name, statement.value, statement.language
            if not statement.is_dated or name not in (ability, use, "action", *_OF_THE_BODY):
                continue
            is_lacking = (name == ability and polarity(value) is False) or (
                name not in (use, "action") and lack_cue.is_in_value(value, language)
            )
            if is_lacking:
                if not lack and not _PARTLY.is_in(value, language):
                    lack = statement
            elif lack and name != use and _has_cue(cues.LEARNING, statement):
                lack = None
            elif lack and _follows(statement, lack) and not _denies(statement, predicate):
                is_used = name == "action" and use_cue and use_cue.is_in(value, language)
                if not (is_used or name in (ability, use)) or _is_past(statement):
                    continue
                if not _has_cue(cues.LEARNING, statement) and not _has_cue(_OTHER_MEANS, statement):
                    label = ability.replace("_", " ")
                    explanation = f"Lacks {label} (“{lack.value}”), but later has it (“{value}”)."
                    yield Contradiction(lack, statement, "ability", explanation)
                break


def find_siblings_of_only_children(story: Story) -> Iterator[Contradiction]:
    denials: dict[str, Statement] = {}
    kin: dict[str, Statement] = {}
    for statement, predicate in story:
        name, value, language = predicate.name, statement.value, statement.language
        which = name.removesuffix("_count")
        if name == "only_child":
            side = kin if polarity(value) is False else denials
            side.setdefault("sibling", statement)
        elif name in _OF_THE_FAMILY and _ONLY_CHILD.is_in_value(value, language):
            if polarity(value) is not False or name in _SIBLINGS:
                denials.setdefault("sibling", statement)
        elif name not in _SIBLINGS or fold_text(value) in ("unknown", "neznamy"):
            continue
        elif polarity(value) is False or exact_number(value, language) == (0,):
            named = {"brother", "sister"} & {word.rstrip("s") for word in words(value)}
            denials.setdefault(named.pop() if len(named) == 1 else which, statement)
        elif not _has_cue(cues.NO_BLOOD_KIN, statement):
            kin.setdefault(which, statement)
    for which, denial in denials.items():
        if found := next((s for k, s in kin.items() if which in (k, "sibling")), None):
            earlier, later = sorted((denial, found), key=lambda s: (s.moment, s.id))
            explanation = f"Has no {which}, and yet has one (“{found.value}”)."
            yield Contradiction(earlier, later, "only child", explanation)
            return


def _is_alive(statement: Statement, predicate: Predicate) -> bool | None:
    name, value, language = predicate.name, statement.value, statement.language
    if name in ("action", "event"):
        return False if _DYING.match(fold_text(value)) else None
    if name not in ("status", "alive", "dead") and name not in _OF_THE_DEAD:
        return None
    if _has_cue(cues.NOT_QUITE_DEAD, statement):
        return None
    if name in _OF_THE_DEAD:
        return None if polarity(value) is False else False
    if cues.DEATH.is_in_value(value, language):
        return False
    is_denied = polarity(value) is False
    if cues.LIFE.is_in_value(value, language):
        return not is_denied
    if name == "alive":
        return polarity(value)
    return (is_denied and len(words(value)) == 1) if name == "dead" else None


def _returns_to_life(statement: Statement, predicate: Predicate) -> bool:
    if predicate.name not in ("status", "alive", "dead", "species", "action", "event"):
        return False
    is_state = predicate.name in ("status", "species")
    is_undead = is_state and cues.UNDEAD.is_in_value(statement.value, statement.language)
    return is_undead or _has_cue(cues.REVIVAL, statement)


def _is_in_person(statement: Statement, predicate: Predicate, death: Statement) -> bool:
    """Say whether it is the living person, and not a body, a ghost or something done before."""
    if _has_cue(cues.UNDEAD, statement) or _is_past(statement) or _denies(statement, predicate):
        return False
    if predicate.name == "speech":
        return True
    # In the chapter of a death, the body is still somewhere and wears something.
    is_near = statement.moment[:2] == death.moment[:2] and len(death.moment) > 2
    return not _has_cue(cues.REMAINS, statement) and (predicate.name == "action" or not is_near)


def _denies(statement: Statement, predicate: Predicate) -> bool:
    """Say whether a claim denies its predicate. Saying "Not that door" is still speech."""
    if predicate.name == "speech":
        return fold_text(statement.value) in ("false", "no", "ne", "nothing", "nic")
    return polarity(statement.value) is False


def _is_past(statement: Statement) -> bool:
    return cues.EARLIER.is_in(narration(statement.quote), statement.language)


def _follows(later: Statement, earlier: Statement) -> bool:
    """Say whether one comes after the other. Two claims from the same words have no order."""
    if len(earlier.moment) > 2 and later.moment[:-1] == earlier.moment[:-1]:
        return later.moment[-1] >= earlier.moment[-1] + len(earlier.quote)
    return later.moment > earlier.moment


def _has_cue(cue: CuePhrases, statement: Statement) -> bool:
    language = statement.language
    return cue.is_in_value(statement.value, language) or cue.is_in(statement.quote, language)


def _limbs(text: str, language: str) -> list[tuple[str, str]]:
    text = text.replace("_", " ")
    limbs = [limb for limb, cue in _LIMB.items() if cue.is_in_value(text, language)]
    sides = lexicon.SIDES.among(text, language) if limbs else frozenset()
    return [(side, limb) for side in ("left", "right") if sides & {side, "both"} for limb in limbs]
