"""Choosing the stretches of a chapter that show best how its author writes."""

import re
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from inkreel.text.markup import Span, count_words, plain
from inkreel.text.sentences import Break, Sentence, split_sentences

_MIN_WORDS, _MAX_WORDS = 60, 140
_WORDS_FOR_VOCABULARY = 60  # a longer stretch repeats more words, so all are judged on as many
_SPEECH = re.compile(r"[\"“„«»]|^[—–‘‚']")
_MANNERS: list[Callable[[float], bool]] = [
    lambda speech: speech == 0,  # narration
    lambda speech: speech >= 0.75,  # dialogue
    lambda speech: 0 < speech < 0.75,  # the two interwoven
]


@dataclass(frozen=True)
class _Candidate:
    span: Span
    speech: float
    """The share of its words that stand in paragraphs with speech."""
    score: float


def style_example_spans(text: str, language: str) -> list[Span]:
    """Return the best stretch in each manner, without overlaps; one at least, if there are words.

    The best has whole paragraphs, sentences of varied length and few repeated words.
    """
    sentences = split_sentences(text, language)
    candidates = sorted(_candidates(text, sentences), key=lambda candidate: -candidate.score)
    chosen: list[Span] = []
    for is_in_manner in _MANNERS:
        for candidate in candidates:
            if is_in_manner(candidate.speech) and not any(map(candidate.span.overlaps, chosen)):
                chosen.append(candidate.span)
                break
    return sorted(chosen) or _opening(text, sentences)


def _candidates(text: str, sentences: list[Sentence]) -> Iterator[_Candidate]:
    """Yield, from each paragraph's start, the shortest run that is long enough."""
    lengths = [count_words(sentence.span.of(text)) for sentence in sentences]
    following = [*(sentence.before for sentence in sentences[1:]), Break.SCENE]
    for first in (n for n, sentence in enumerate(sentences) if sentence.before > Break.SENTENCE):
        words, after = 0, first
        while words + lengths[after] <= _MAX_WORDS:
            words, ending, after = words + lengths[after], following[after], after + 1
            if ending is Break.SCENE or (ending is Break.PARAGRAPH and words >= _MIN_WORDS):
                break
        if words >= _MIN_WORDS:
            span = Span(sentences[first].span.start, sentences[after - 1].span.end)
            bonus = 1 if following[after - 1] > Break.SENTENCE else 0  # for whole paragraphs
            prose = plain(span.of(text))
            score = _score(prose, lengths[first:after]) + bonus
            yield _Candidate(span, _speech_share(prose), score)


def _speech_share(prose: str) -> float:
    spoken = sum(len(line.split()) for line in prose.splitlines() if _SPEECH.search(line))
    return spoken / len(prose.split())


def _score(prose: str, sentence_lengths: list[int]) -> float:
    words = re.findall(r"\w+", prose.casefold())[:_WORDS_FOR_VOCABULARY]
    rhythm = statistics.pstdev(sentence_lengths) / statistics.fmean(sentence_lengths)
    return len(set(words)) / len(words) + min(rhythm, 0.6) / 2


def _opening(text: str, sentences: list[Sentence]) -> list[Span]:
    """Return the text's first words, for when no stretch has the right length."""
    for sentence in sentences:
        if count_words(sentence.span.of(text)):
            words = re.compile(rf"\S+(?:[^\S\n]+\S+){{0,{_MAX_WORDS - 1}}}")
            opening = words.search(text, sentence.span.start)
            return [Span(*opening.span())] if opening else []
    return []
