"""Lining up what was heard with what was written, both spelt as they would be said."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from inkreel.narration.pronunciations import Pronunciations, pronounced
from inkreel.narration.spoken import spoken
from inkreel.text.words import strip_accents

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_TERM = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_INITIALISM = re.compile(r"\W*((?:[A-Z]\.?){2,5})s?\W*")  # HP, (ASAP), U.S.
_SPELT_OUT = re.compile(r"\W*[A-Z](?:-[A-Z]){2,}\W*")  # N-S-A
_SIGN = re.compile(r"[$£€¥%°+×/]|(?<=\d)[.:,-](?=\d)")  # 5 %, 6:30, 3-1
_STUTTER = re.compile(r"\W*(\w{1,3})[-‐‑]\1", re.IGNORECASE)  # w-what, I-I
_LETTERS_A_WORD = 5
_MIN_ANCHOR_TERMS, _MIN_ANCHOR_LETTERS = 2, 7


class Term(NamedTuple):
    """One spoken word."""

    key: str
    word: int
    """The index of the written word that it comes from."""
    is_loose: bool
    """Whether it is part of a number, abbreviation, stutter or respelling: readings vary."""
    is_name: bool
    spare: int = 0
    """How many more words than ours another reading of its written word may have."""
    is_stutter: bool = False


class Mismatch(NamedTuple):
    """Terms between two places where text and speech agree."""

    written: range
    heard: range


@dataclass(frozen=True)
class Alignment:
    pairs: list[tuple[int, int]]
    """The indexes of written and heard terms that agree."""
    gaps: list[Mismatch]


def terms_of(
    words: Sequence[str], language: str, pronunciations: Pronunciations | None = None
) -> list[Term]:
    """Return the spoken words. `words` are as written, with punctuation and trailing space."""
    written = []
    for index, word in enumerate(words):
        for key in _keys(word):
            is_loose = any(map(str.isdigit, key)) or bool(_STUTTER.match(word))
            written.append(Term(key, index, is_loose, _is_name(words, index)))
    said = _keys(spoken(pronounced("".join(words), pronunciations or {}), language))
    terms: list[Term] = []
    edits = SequenceMatcher(None, [term.key for term in written], said, autojunk=False)
    for edit, first, end, said_first, said_end in edits.get_opcodes() if written else []:
        if edit == "equal":
            terms += written[first:end]
            continue
        for n, key in enumerate(said[said_first:said_end]):
            source = min(first + n * (end - first) // (said_end - said_first), len(written) - 1)
            terms.append(Term(key, written[source].word, True, False))
    counts = Counter(term.word for term in terms)
    spare = {n: max(_longest_reading(words[n]) - count, 0) for n, count in counts.items()}
    stutters = {n for n in counts if _STUTTER.match(words[n])}
    return [t._replace(spare=spare[t.word], is_stutter=t.word in stutters) for t in terms]


def _longest_reading(word: str) -> int:
    """Return how many words a narrator may say for figures, initials or a stutter; else 0."""
    if initials := _INITIALISM.fullmatch(word):
        return sum(map(str.isalpha, initials[1]))
    if _SPELT_OUT.fullmatch(word):  # each letter's name takes as long as a word
        return 2 * sum(map(str.isalpha, word))
    if _STUTTER.match(word):
        return 2 * len(_keys(word))
    # 1776 can be "one thousand seven hundred and seventy-six".
    return 2 * sum(map(str.isdigit, word)) + len(_SIGN.findall(word))


def spare_letters(term: Term) -> int:
    """Return how much longer the term's written word may take to say, as FBI does."""
    return _LETTERS_A_WORD * term.spare


def leeway(terms: Sequence[Term], gap: range) -> int:
    """Return how many more words the figures, initials and stutters in a gap may stand for."""
    touched = [terms[n] for n in gap]
    if 0 < gap.start < len(terms) and terms[gap.start - 1].word == terms[gap.start].word:
        touched.append(terms[gap.start])  # even an empty gap can lie inside a number
    # A stutter's false starts are heard before its word.
    touched += [term for term in terms[gap.stop : gap.stop + 1] if term.is_stutter]
    return sum({term.word: term.spare for term in touched}.values())


def align(written: Sequence[Term], heard: Sequence[Term]) -> Alignment:
    keys = [term.key for term in written], [term.key for term in heard]
    blocks = SequenceMatcher(None, *keys, autojunk=False).get_matching_blocks()
    pairs: list[tuple[int, int]] = []
    gaps, read, listened = [], 0, 0
    for first, heard_first, size in blocks:
        # A lone "the" agrees by chance, and would split one fault into two that are too small.
        is_chance = letters(written[first : first + size]) < _MIN_ANCHOR_LETTERS
        is_aside = first - read != heard_first - listened
        if 0 < size < _MIN_ANCHOR_TERMS and (is_chance or is_aside):
            continue
        if first > read or heard_first > listened:
            gaps.append(Mismatch(range(read, first), range(listened, heard_first)))
        pairs += [(first + n, heard_first + n) for n in range(size)]
        read, listened = first + size, heard_first + size
    return Alignment(pairs, gaps)


def letters(terms: Sequence[Term]) -> int:
    return sum(len(term.key) for term in terms)


def likeness(one: Sequence[Term], other: Sequence[Term]) -> float:
    """Compare letters, so that spelling and the spaces between words hardly count."""
    first, second = ("".join(term.key for term in terms) for terms in (one, other))
    return SequenceMatcher(None, first, second, autojunk=False).ratio()


def surplus(more: Sequence[Term], fewer: Sequence[Term], spare: int) -> tuple[int, int]:
    """Return how many more words and letters one side surely has, however its numbers are read.

    `spare` is the other side's `leeway`.
    """
    firm = [term for term in more if not term.is_loose]
    loose = [term for term in fewer if term.is_loose]
    numbers = len({term.word for term in more if term.is_loose})
    unspelt = sum(len(term.key) for term in loose if term.key.isdigit())
    more_words = max(len(loose) + unspelt, spare)
    more_letters = max(letters(loose) + _LETTERS_A_WORD * unspelt, _LETTERS_A_WORD * spare)
    words = len(firm) + numbers - len(fewer) - more_words
    return words, letters(firm) + 3 * numbers - letters(fewer) - more_letters


def _keys(text: str) -> list[str]:
    letters = re.sub("['’ʼ\u00ad]", "", text).casefold()
    return _TERM.findall(strip_accents(letters, all_scripts=True))


def _is_name(words: Sequence[str], index: int) -> bool:
    opens_a_sentence = not index or re.search(r"[.!?…]\W*$|\n", words[index - 1])
    return not opens_a_sentence and any(map(str.isupper, words[index]))
