"""Scene titles made of each scene's own words."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from inkreel.scenes.analysis.evidence import split_speech
from inkreel.scenes.analysis.lexicon import Lexicon, base_language, lexicon_for, words_of
from inkreel.text.keywords import prefix_stem
from inkreel.text.words import COMPOUND_WORD

_CLAUSE = re.compile(r"(?:(?!--)[^.!?…;:,()\[\]—–\"“”„«»‘。，！？、「」\n])+")
_SMALL_WORDS = {"a", "an", "the", "of", "in", "on", "at", "to", "and", "for", "by", "with"}
_ENGLISH_MODIFIER = re.compile(r".{3,}(?:ly|ed|ous|ful|less|est|able|ible|ish|ive)$|.*['’]")
_CZECH_PAST = re.compile(r".{2,}(?:[aeěiyá]l|[sdktzh]l|ul)[aoiy]?$|.*(?:[aeěií]t|out)$")
_CZECH_ADJECTIVE = re.compile(r".{2,}(?:[ýáéí]|ou|[éí]ho|[éí]mu|[ýéí]m|[ýí]ch|[ýí]mi)$")
# An adjective's ending in the nominative, and the endings of nouns that agree with it.
_CZECH_AGREEMENT = {"ý": r"[^aeěiouyáéíýů]$", "á": r"(?:a|e|ě|[ňďťřžč]|st)$", "é": r"[oyí]$"}
_PICTURESQUE = {"place": 1.2, "thing": 0.8, "weather": 0.8, "hour": 0.4, "mood": 0.4}


class _Phrase(NamedTuple):
    words: list[str]
    form_score: float
    """How much its form alone sounds like a title."""


def title_scenes(texts: Sequence[str], language: str) -> list[str]:
    """Title plain texts, each by the phrase that best sets it apart from the others."""
    counts = [Counter(map(_stem, words_of(text))) for text in texts]
    spread = Counter(stem for count in counts for stem in count)
    lexicon = lexicon_for(language)
    code = base_language(language)
    titles: list[str] = []
    used: Counter[str] = Counter()
    for number, (text, count) in enumerate(zip(texts, counts, strict=True), start=1):
        weights = {}
        for stem, times in count.items():
            tf_idf = (1 + math.log(times)) * math.log(1 + len(texts) / spread[stem])
            weights[stem] = tf_idf / math.log(1 + len(texts)) - 1.5 * used[stem]
        phrases = sorted(_phrases(text, code, lexicon), key=lambda p: -_score(p, weights, lexicon))
        options = [_as_title(phrase.words, code) for phrase in phrases]
        taken = {title.casefold() for title in titles}
        title = next((option for option in options if option.casefold() not in taken), None)
        if title is None:
            fallback = {"cs": "Scéna", "en": "Scene"}.get(code, "§")
            title = " ".join([*(options or [fallback])[0].split()[:5], str(number)])
        titles.append(title)
        used.update(map(_stem, words_of(title)))
    return titles


def _stem(word: str) -> str:
    """Drop the vowels and the s that may be the ending of a short word."""
    return prefix_stem(word).rstrip("aeiouyěáéíýůs") or word


def _score(phrase: _Phrase, weights: dict[str, float], lexicon: Lexicon | None) -> float:
    words = words_of(" ".join(phrase.words))
    if lexicon:
        content = [word for word in words if word not in lexicon.classes["function"]]
        vague = sum(word in lexicon.classes["vague"] for word in content)
        content = [word for word in content if word not in lexicon.classes["vague"]]
        kinds = {match.sense.kind for match in lexicon.find(words)}
        bonus = max((_PICTURESQUE.get(kind, 0) for kind in kinds), default=0) - 0.3 * vague
    else:
        content, bonus = [word for word in words if len(word) > 3], 0
    weight = sum(weights.get(_stem(word), 0) for word in content)
    return phrase.form_score + bonus + weight / max(len(content), 1) ** 0.6


def _phrases(text: str, code: str, lexicon: Lexicon | None) -> Iterator[_Phrase]:
    for stretch, spoken in split_speech(text):
        for clause in _CLAUSE.findall(stretch):
            tokens = COMPOUND_WORD.findall(clause)
            start_bonus = 1 if tokens and tokens[0][0].isupper() else 0
            if lexicon:
                find = _english_phrases if code == "en" else _czech_phrases
                for words, form_score in find(tokens, lexicon):
                    yield _Phrase(words, form_score - 0.4 if spoken else form_score)
            if 2 <= len(tokens) <= 6:
                yield _Phrase(tokens, -3 + start_bonus)
            elif len(tokens) > 6:
                opening = tokens[:5]
                while len(opening) > 2 and len(opening[-1]) < 4:
                    opening.pop()
                yield _Phrase(opening, -6 + start_bonus)
            elif tokens:  # also a whole clause of a script that is written without spaces
                yield _Phrase([tokens[0][:20]], -9)


def _english_phrases(tokens: list[str], lexicon: Lexicon) -> Iterator[_Phrase]:
    words = [token.lower() for token in tokens]
    for start, word in enumerate(words):
        if word not in ("the", "a", "an"):
            continue
        end = _english_noun_end(words, start + 1, lexicon)
        if end is None:
            continue
        if words[end : end + 1] == ["of"]:
            after = end + 2 if words[end + 1 : end + 2] in (["the"], ["a"]) else end + 1
            longer = _english_noun_end(words, after, lexicon)
            is_whole = longer and longer - start <= 6 and words[longer : longer + 1] != ["of"]
            if longer and is_whole and not words[after].endswith("ing"):
                yield _Phrase(tokens[start:longer], -0.1 * (longer - start - 4))
            continue
        if words[end - 1] in lexicon.classes["vague"] and end - start == 2:
            continue
        form_score = {2: -0.5, 3: 0.3, 4: 0.0}[end - start]
        is_simile = lexicon.holds("simile", words[max(start - 2, 0) : start + 1])
        form_score -= (0 if word == "the" else 0.15) + (1 if is_simile else 0)
        yield _Phrase(tokens[start:end], form_score)
        is_place = any(m.sense.kind == "place" for m in lexicon.find(words_of(words[end - 1])))
        if is_place and start and words[start - 1] in lexicon.classes["locative"]:
            leads = words[start - 1] not in ("from", "by", "entered", "reached", "crossed")
            yield _Phrase(tokens[start - 1 : end], form_score + (0.3 if leads else -2))


def _english_noun_end(words: list[str], start: int, lexicon: Lexicon) -> int | None:
    """Return where a run of up to three modifiers and nouns ends, if it ends in a noun."""
    end = start
    while end < len(words) and not words[end].isdigit():
        word = words[end]
        if word in lexicon.classes["function"] or word in lexicon.classes["verbs"]:
            break
        if end > start and re.search(r".{3}(?:ed|ing|ly)$|['’](?:d|ll|t|re|ve|m)$", word):
            if word.endswith("ing") and word in lexicon.forms:
                end += 1
            break
        end += 1
    if not 0 < end - start <= 3:
        return None
    last = words[end - 1]
    if len(last) < 3 or _ENGLISH_MODIFIER.match(last) or last in lexicon.classes["adjectives"]:
        return None
    # After a plural comes a verb or a new phrase, as in "the gulls cry".
    if any(re.search(r"[^su'’]s$", word) for word in words[start : end - 1]):
        return None
    return end


def _czech_phrases(tokens: list[str], lexicon: Lexicon) -> Iterator[_Phrase]:
    """Find phrases that stand alone in the case they have: nominatives, or after a preposition."""
    words = [token.lower() for token in tokens]

    def is_content(index: int) -> bool:
        if index >= len(words) or len(words[index]) < 3 or not words[index].isalpha():
            return False
        return not any(words[index] in lexicon.classes[name] for name in ("function", "verbs"))

    def is_noun(index: int) -> bool:
        if not is_content(index):
            return False
        senses = lexicon.forms.get(words[index], [])
        known = any(sense.kind in ("place", "thing") for sense in senses)
        return known or not (_CZECH_PAST.match(words[index]) or words[index][-1] in "ýáé")

    def is_adjective(index: int) -> bool:
        return is_content(index) and bool(_CZECH_ADJECTIVE.match(words[index]))

    for start, word in enumerate(words):
        if word in lexicon.classes["locative"]:
            if is_adjective(start + 1) and is_noun(start + 2) and not is_adjective(start + 2):
                yield _Phrase(tokens[start : start + 3], 0.3)
            elif is_noun(start + 1) and not (is_adjective(start + 1) and is_content(start + 2)):
                yield _Phrase(tokens[start : start + 2], -0.4)
                owner = words[start + 2] if is_noun(start + 2) else ""
                are_known = owner in lexicon.forms and words[start + 1] in lexicon.forms
                if are_known and owner[-1] == "u":
                    yield _Phrase(tokens[start : start + 3], 0.0)  # a genitive: "u brány hradu"
        elif is_adjective(start) and is_noun(start + 1):
            governed = start and words[start - 1] in lexicon.classes["locative"]
            agreement = _CZECH_AGREEMENT.get(word[-1])
            if agreement and not governed and re.search(agreement, words[start + 1]):
                yield _Phrase(tokens[start : start + 2], 0.0 if word[-1] == "é" else 0.5)


def _as_title(words: Sequence[str], code: str) -> str:
    words = [word.lower() if word.isupper() and len(word) > 1 else word for word in words]
    if code == "en":
        capitalised = ("-".join(map(_capitalise, word.split("-"))) for word in words)
        words = [word.lower() if word.lower() in _SMALL_WORDS else word for word in capitalised]
    return _capitalise(" ".join(words))


def _capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]
