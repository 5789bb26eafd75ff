"""Rules that need no grammar: sentences of one length or one opening, and repeated wording."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from inkreel.lint.parsed_text import SPOKEN, ParsedText
from inkreel.lint.report import Violation
from inkreel.text.markup import Span
from inkreel.text.words import COMPOUND_WORD

_EVEN_RUN = 6
_EVEN_WITHIN_WORDS = 4
# A run of short sentences is a way of writing, and not a drone.
_SHORTEST_EVEN = 8
_SAME_OPENINGS = 5
_REPEATED_WORDS, _REPEATED_FULL_WORDS = 4, 3
_WITHIN_WORDS = 600
_SHORTEST_FULL_WORD = 4


def even_lengths(page: ParsedText) -> Iterator[Violation]:
    for run in page.narrated_runs:
        lengths = [len(COMPOUND_WORD.findall(sentence.of(page.text))) for sentence in run]
        start = 0
        while start < len(run):
            end, shortest, longest = start, lengths[start], lengths[start]
            while end < len(run):
                shortest, longest = min(shortest, lengths[end]), max(longest, lengths[end])
                if shortest < _SHORTEST_EVEN or longest - shortest > _EVEN_WITHIN_WORDS:
                    break
                end += 1
            if (count := end - start) >= _EVEN_RUN:
                message = (
                    f"{count} sentences in a row are of about the same length. "
                    "Join some, and cut one short."
                )
                yield Violation("rhythm", run[start].start, run[end - 1].end, message, count / 4)
            start = end if count >= _EVEN_RUN else start + 1


def same_openings(page: ParsedText) -> Iterator[Violation]:
    def opening(sentence: Span) -> str:
        word = COMPOUND_WORD.search(page.small, *sentence)
        return word[0] if word else ""

    for run in page.narrated_runs:
        for word, group in groupby(run, opening):
            sentences = list(group)
            if word and (count := len(sentences)) >= _SAME_OPENINGS:
                message = (
                    f"{count} sentences in a row begin with “{word}”. "
                    "Unless that is meant, begin some with what is seen or done."
                )
                yield Violation(
                    "same-opening", sentences[0].start, sentences[-1].end, message, count / 4
                )


def repetitions(page: ParsedText, function_words: frozenset[str]) -> Iterator[Violation]:
    """Find wording that the narration used a page or two before. Names are not wording."""
    words = list(COMPOUND_WORD.finditer(page.narration))
    small = [word[0] for word in words]
    capitals = Counter(word[0] for word in words if page.text[word.start()].isupper())
    uses = Counter(small)
    is_full = [
        word not in function_words
        and capitals[word] < uses[word]
        and (bool(function_words) or len(word) >= _SHORTEST_FULL_WORD)
        for word in small
    ]
    last_seen: dict[tuple[str, ...], int] = {}
    spans: list[Span] = []
    for index in range(len(words) - _REPEATED_WORDS + 1):
        stop = index + _REPEATED_WORDS
        start, end = words[index].start(), words[stop - 1].end()
        if sum(is_full[index:stop]) < _REPEATED_FULL_WORDS:
            continue
        if any(mark in page.narration[start:end] for mark in (SPOKEN, "\n", ".")):
            continue
        wording = tuple(small[index:stop])
        if wording in last_seen and index - last_seen[wording] <= _WITHIN_WORDS:
            if spans and start <= spans[-1].end:
                start = spans.pop().start
            spans.append(Span(start, end))
        last_seen[wording] = index
    for span in spans:
        message = "The same words stood shortly before. Unless the echo is meant, cut or reword it."
        yield Violation("repetition", *span, message, 1)
