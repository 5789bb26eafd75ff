"""Whether two values can both be true. In doubt, they agree."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from inkreel.canon import lexicon
from inkreel.canon.numbers import date_parts, metres, numbers, parse_numbers
from inkreel.canon.predicates import Predicate, ValueType
from inkreel.canon.words import fold_text, value_stem, words

_FILLER_WORDS = frozenset(
    words("""a an the of in on at from to with and or by his her their its is was very made
    v ve na z ze s se u o do i jeho její je byl byla velmi""")
)
_UNKNOWN = re.compile(r"^\W*$|^(unknown|unclear|unspecified|not (known|stated)|n/a|neznam\w+)$")
_YES = re.compile(r"(yes|true|y|1|ano|pravda)\W*$|(yes|ano),")
_NO = re.compile(
    r"^(0|n)$|^(false|ne|nepravda)\b|n't\b|\b(no|not|non|none|never|cannot|unable|without|nobody"
    r"|neni|nema\w*|nemel\w*|neumi\w*|neumel\w*|nikdy|nikdo|zadn\w+|bez)\b"
)
_APPROXIMATE = re.compile(
    r"\b(about|around|nearly|almost|over|under|least|most|some|more|than|or|\w+ties|\w+ish|\d0s"
    r"|asi|kolem|skoro|temer|pres|zhruba|nejmene|vic\w*|nebo|\w+nik)\b"
)
_TEMPORARY_COLOUR = re.compile(
    r"\b(red|black|dark\w*|white|gr[ae]y) (with|from)\b|rimmed|ringed|bruis|bloodshot|circles"
    r"|\bod (place|prachu|krve|sazi)|\b(placem|vztekem|hnevem|kruhy)\b"
)
_CZECH_COMPOUND = re.compile(
    r"(?:(tmav|svetl|bled|temn|jasn)[oe]|(modr|zelen|sed|hned|cern|zlat|rud|zlut|plav|rus)o)(\w{3,})"
)
_STATURES = {
    "tall": re.compile(r"\b(tall|towering|vysok\w+|vytahl\w+)\b"),
    "short": re.compile(r"\b(short|tiny|petite|small|mal(y|a|e|eho)|nizk\w+|drobn\w+)\b"),
}
_LENGTH_SLACK = 0.025  # rounding between feet and centimetres


def agree(a: str, b: str, language: str, predicate: Predicate | None = None) -> bool:
    """Say whether the values are one, or one is only more specific than the other."""
    kind = predicate.values if predicate else None
    first, second = parse_value(a, language, kind), parse_value(b, language, kind)
    return not first or not second or not differ(first, second, kind)


@lru_cache(maxsize=50_000)
def parse_value(value: str, language: str, kind: ValueType | None) -> Any:
    """Return what `differ` compares; something false if the value says nothing of that kind."""
    if _UNKNOWN.match(fold_text(value).strip()):
        return None
    return _COMPARISONS[kind].read(unicodedata.normalize("NFC", value), language)


def differ(first: Any, second: Any, kind: ValueType | None) -> bool:
    return first != second and _COMPARISONS[kind].differ(first, second)


def polarity(value: str) -> bool | None:
    """Return True for a plain yes, False for any denial, and None for anything else."""
    text = fold_text(value).strip()
    if _YES.match(text):
        return True
    return False if _NO.search(text) else None


def exact_number(value: str, language: str) -> tuple[float, ...]:
    """Return the value's number, if it has just one and does not hedge it."""
    found = numbers(value, language)
    if not found and re.search(r"only child|jedinac|childless|bezdetn|^no\b", fold_text(value)):
        return (0,)
    return tuple(found) if len(found) == 1 and not _APPROXIMATE.search(fold_text(value)) else ()


class _Wording(NamedTuple):
    terms: tuple[frozenset[str], ...]
    """For each content word, its stem and its families."""
    figures: frozenset[float]
    is_denied: bool


def _wording(value: str, language: str) -> _Wording:
    if (answer := polarity(value)) is not None and len(words(value)) == 1:
        return _Wording((), frozenset(), not answer)
    tokens = [w for w in parse_numbers(value, language) if isinstance(w, str) and w.isalpha()]
    tokens += [word for word in words(value) if not word.isascii()]
    terms = tuple(
        frozenset({value_stem(word, language)})
        | {f"={name}" for name in lexicon.KINDS.of(word, language) or _hues(word, language)}
        for word in tokens
        if word not in _FILLER_WORDS and word != "s" and not _NO.search(word)
    )
    return _Wording(terms, frozenset(numbers(value, language)), answer is False)


def _has_match(term: frozenset[str], others: tuple[frozenset[str], ...]) -> bool:
    """Say whether a term is among the others, or shares a root with one: železo, železný."""
    return any(a == b or _share_root(a, b) for other in others for a in term for b in other)


def _share_root(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    return len(short) > 3 and len(long) - len(short) < 4 and long.startswith(short)


def _plainly_differ(a: _Wording, b: _Wording) -> bool:
    return a.is_denied != b.is_denied or not (a.figures <= b.figures or b.figures <= a.figures)


def _wordings_differ(a: _Wording, b: _Wording) -> bool:
    """Say whether neither contains the other: enough to ask a model, too little for a finding."""
    return _plainly_differ(a, b) or not any(
        all(_has_match(term, y.terms) for term in x.terms)
        and x.figures <= y.figures
        and bool(x.terms or x.figures or not (y.terms or y.figures))
        for x, y in ((a, b), (b, a))
    )


def _share_nothing(a: _Wording, b: _Wording) -> bool:
    shared = any(_has_match(term, b.terms) for term in a.terms)
    if a.is_denied != b.is_denied:  # "not human" and "elf" go together
        return shared or not (a.terms or b.terms)
    if a.is_denied:
        return False
    return _plainly_differ(a, b) or (bool(a.terms and b.terms) and not shared)


def _hues(word: str, language: str) -> frozenset[str]:
    if found := lexicon.COLOURS.of(word, language):
        return found
    if language == "cs" and (joined := _CZECH_COMPOUND.fullmatch(word)):  # modrozelený, černooký
        first = lexicon.COLOURS.of(f"{joined[2]}y", language) if joined[2] else frozenset()
        return first | _hues(joined[3], language)
    return frozenset()


def _colours(value: str, language: str) -> frozenset[str]:
    if _TEMPORARY_COLOUR.search(fold_text(value)):
        return frozenset()
    tokens = words(re.sub(r"\b(not|nikoli|ne) \w+", "", fold_text(value)))
    if hues := frozenset(hue for word in tokens for hue in _hues(word, language)):
        return hues
    tones = lexicon.TONES.among(" ".join(tokens), language)
    return frozenset(hue for tone in tones for hue in lexicon.COLOURS_OF_TONE[tone])


def _side(value: str, language: str) -> dict[str, frozenset[str]]:
    if polarity(value) is False:
        return {}
    sides = lexicon.SIDES.among(value, language)
    sides |= {"left", "right"} if "both" in sides else set()
    parts = {"side": sides, "part": lexicon.BODY.among(value, language)}
    return {facet: found for facet, found in parts.items() if found}


def _date(value: str, language: str) -> dict[str, frozenset[float]]:
    return {part: frozenset({figure}) for part, figure in date_parts(value, language).items()}


def _blood(value: str, language: str) -> dict[str, frozenset[str]]:
    text = re.sub(r"\b(0|nul\w+|zero)", "o", fold_text(value))
    groups = re.findall(r"\b(ab|a|b|o)(?:cko)?\b", text)
    signs = {
        "+": re.search(r"\+|\bpo[sz]|\bplus", text),
        "-": re.search(r"[-−–](?!\w)|\bneg|\bminus", text),
    }
    facets = {"group": groups[-1:], "sign": [sign for sign, found in signs.items() if found]}
    return {facet: frozenset(found) for facet, found in facets.items() if found}


def _facets_differ(a: dict[str, frozenset], b: dict[str, frozenset]) -> bool:
    return any(a[facet].isdisjoint(b[facet]) for facet in a.keys() & b.keys())


def _length(value: str, language: str) -> float | str | None:
    statures = (name for name, pattern in _STATURES.items() if pattern.search(fold_text(value)))
    if numbers(value, language):
        return None if _APPROXIMATE.search(fold_text(value)) else metres(value, language)
    return None if polarity(value) is False else next(statures, None)


def _lengths_differ(a: float | str, b: float | str) -> bool:
    if isinstance(a, str) or isinstance(b, str):
        return isinstance(a, str) and isinstance(b, str)
    return abs(a - b) > _LENGTH_SLACK * max(a, b)


class _ParsedName(NamedTuple):
    head: tuple[frozenset[str], ...]
    """The first run of capitalised words, each with the forms that it may take."""
    whole: tuple[frozenset[str], ...]
    lands: frozenset[str]
    is_surname: bool


def _name(value: str, language: str) -> _ParsedName | None:
    """Parse a value as a name. Return None for a description, such as "the miller"."""
    if polarity(value) is False or (value.islower() and _FILLER_WORDS.intersection(words(value))):
        return None
    if re.search(r"\w['’]s [a-z]", value):  # Edda's sister is not Edda
        return None
    runs: list[list[str]] = [[]]
    for token in re.findall(r"[^\W\d_]+|[,;(]", value.title() if value.islower() else value):
        word = fold_text(token)
        is_title = bool(lexicon.TITLES.of(word, language if language != "cs" else "")) or (
            word[:-1] in ("kral", "star", "mlad", "svat", "rek", "mest")
        )
        if token[0].isupper() and len(word) > 1 and not is_title:
            runs[-1].append(word)
        elif runs[-1] and not (len(token) == 1 and token.isupper()):  # an initial ends no name
            runs.append([])
    if not runs[0]:
        return None
    titles = lexicon.TITLES.among(value, "")
    initials = fold_text("".join(word[0] for word in value.split() if word[0].isupper()))
    return _ParsedName(
        tuple(_name_forms(word, language) for word in runs[0]),
        (*(_name_forms(word, language) for run in runs for word in run), frozenset([initials])),
        lexicon.LANDS.among(" ".join(runs[0]), language),
        "honorific" in titles and len(runs[0]) == 1,
    )


def _name_forms(word: str, language: str) -> frozenset[str]:
    """Return keys that spellings share: Catherine and Katherine, Praze and Praha."""
    spelt = word.replace("ph", "f").replace("c", "k").replace("y", "i").replace("z", "s")
    forms = {word, "~" + re.sub(r"(.)\1", r"\1", re.sub(r"(?<=..a)h$", "", spelt))}
    forms |= {f"-{value_stem(word, language)}"} if language == "cs" else set()
    return frozenset(forms | {f"={name}" for name in lexicon.NICKNAMES.of(word, language)})


def _is_within(part: _ParsedName, other: _ParsedName, may_shorten: bool) -> bool:
    """Say whether every word of one name's head is a word of the other name."""
    theirs = frozenset().union(*other.whole)
    return all(
        forms & theirs or (may_shorten and any(_is_shortened(a, b) for a in forms for b in theirs))
        for forms in part.head
    )


def _is_shortened(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    return short.isalpha() and 2 < len(short) < len(long) - 1 and long.startswith(short)


def _people_differ(a: _ParsedName, b: _ParsedName) -> bool:
    if a.is_surname != b.is_surname and len(a.head) == len(b.head):  # Mrs Aldous may be Edda
        return False
    return not (_is_within(a, b, True) or _is_within(b, a, True))


def _places_differ(a: _ParsedName, b: _ParsedName) -> bool:
    if a.lands or b.lands:
        return bool(a.lands and b.lands) and a.lands.isdisjoint(b.lands)
    return not (_is_within(a, b, False) or _is_within(b, a, False))


class _Comparison(NamedTuple):
    read: Callable[[str, str], Any]
    differ: Callable[[Any, Any], bool]


_COMPARISONS: dict[ValueType | None, _Comparison] = {
    None: _Comparison(_wording, _wordings_differ),
    ValueType.WORDS: _Comparison(_wording, _share_nothing),
    ValueType.COLOUR: _Comparison(_colours, frozenset.isdisjoint),
    ValueType.CAUSE: _Comparison(lexicon.CAUSES.among, frozenset.isdisjoint),
    ValueType.SEX: _Comparison(lexicon.SEXES.among, frozenset.isdisjoint),
    ValueType.SIDE: _Comparison(_side, _facets_differ),
    ValueType.DATE: _Comparison(_date, _facets_differ),
    ValueType.BLOOD: _Comparison(_blood, _facets_differ),
    ValueType.NUMBER: _Comparison(exact_number, tuple.__ne__),
    ValueType.RISING: _Comparison(exact_number, tuple.__ne__),
    ValueType.LENGTH: _Comparison(_length, _lengths_differ),
    ValueType.PERSON: _Comparison(_name, _people_differ),
    ValueType.PLACE: _Comparison(_name, _places_differ),
}
