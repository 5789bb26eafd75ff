"""Tying a quotation to one place in a chapter, and keeping it there through small edits."""

from collections.abc import Callable, Iterable
from difflib import SequenceMatcher

from inkreel.canon.quotes import locate, occurrences, stance_at
from inkreel.canon.values import polarity
from inkreel.canon.words import value_stem, words
from inkreel.text.markup import Span, paragraphs
from inkreel.text.words import WORD

_MIN_SURVIVING_SHARE = 0.7
_MAX_WORDS_BEFORE = 40


def anchor(
    quote: str, text: str, language: str, mentions: Callable[[str], Iterable[Span]]
) -> tuple[Span, Span] | None:
    """Return the quotation's span, and a span that ends with it and whose text occurs only once.

    Of several occurrences, choose the narrated one that comes soonest after its entity's name.
    """
    recased = quote[:1].swapcase() + quote[1:]
    found = list(occurrences(quote, text)) or list(occurrences(recased, text))
    if len(found) < 2:
        return (found[0], found[0]) if found else None
    named = [mention.start for mention in mentions(text)]

    def unlikeliness(span: Span) -> tuple[bool, int]:
        distances = (max(span.start - at, 0) for at in named if at < span.end)
        return not stance_at(text, span, language).is_true, min(distances, default=len(text))

    span = whole = min(found, key=unlikeliness)
    opening = text.rfind("\n", 0, span.start) + 1
    for word in list(WORD.finditer(text, opening, span.start))[::-1][:_MAX_WORDS_BEFORE]:
        if len(list(occurrences(whole.of(text), text))) == 1:
            break
        whole = Span(word.start(), span.end)
    return span, whole


def carry_quote(quote: str, value: str, old: str, new: str, language: str) -> str | None:
    """Return the quotation as an edit has left it, if it still plainly says what it did."""
    if not (span := locate(quote, old)):
        return None
    unchanged = set(old.split("\n"))
    changed = (p for p in paragraphs(new) if p.of(new) not in unchanged)
    after = [word for p in changed for word in WORD.finditer(new, *p)]
    opening, end = old.rfind("\n", 0, span.start) + 1, f"{old}\n".index("\n", span.end)
    before = list(WORD.finditer(old, opening, end))
    quoted = [n for n, word in enumerate(before) if span.start <= word.start() < span.end]
    blocks = SequenceMatcher(None, [w[0] for w in before], [w[0] for w in after], False)
    moved = {a + n: b + n for a, b, size in blocks.get_matching_blocks() for n in range(size)}
    survivors = [moved[n] for n in quoted if n in moved]
    if not survivors:
        return None
    length = survivors[-1] - survivors[0] + 1
    if len(survivors) < _MIN_SURVIVING_SHARE * max(len(quoted), length):
        return None
    lost = [before[n][0] for n in quoted if n not in moved]
    edited = new[after[survivors[0]].start() : after[survivors[-1]].end()]
    if lost or len(survivors) < length:
        texts = value, quote, edited
        meant, shown, still = ({value_stem(word, language) for word in words(t)} for t in texts)
        lost_a_name = any(word[0].isupper() for word in lost)
        if lost_a_name or not meant <= shown & still or polarity(edited) != polarity(quote):
            return None
    return edited
