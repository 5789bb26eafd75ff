"""What the languages share: rewriting by rule, Roman numerals, stutters and words in capitals."""

import re
from collections.abc import Callable, Iterable

import roman

Match = re.Match[str]
Rule = tuple[str, str | Callable[[Match], str]]

ROMAN = r"(?=[CLXVI])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[CLXVI])\b"
"""Below 400, which leaves out words such as MIX and DIV."""

# Rules look only this far around a match, so that time grows no faster than the text.
_CONTEXT = 60
# A closing quotation mark may follow a stop. The group is the next sentence's first letter.
_SENTENCE_OPENING = re.compile(r"[\"'”“‘»«)\]]*(?:$| [\"'“‘„‚»«(\[]*(\w))")
_SENTENCE_START = re.compile(r"(?:^|[.!?…:]\W* |[\"“‘„—]|(?<!\w)')\W*$")
_LETTERS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")


def rewrite(text: str, rules: Iterable[Rule]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def any_of(words: Iterable[str]) -> str:
    """Return a pattern for any of the words, the longest first."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def number_value(numeral: str) -> int:
    """Read Arabic or Roman numerals."""
    return int(numeral) if numeral.isdecimal() else int(roman.fromRoman(numeral.upper()))


def full_stop(found: Match) -> str:
    """Return the stop of an abbreviation or ordinal if it ends the sentence too."""
    after = _SENTENCE_OPENING.match(text_after(found))
    ends_sentence = after and (not after[1] or after[1].isupper())
    return "." if found[0].endswith(".") and ends_sentence else ""


def text_before(found: Match) -> str:
    """Return the few words that lead up to a match."""
    return found.string[max(0, found.start() - _CONTEXT) : found.start()]


def text_after(found: Match) -> str:
    """Return the few words that follow a match."""
    return found.string[found.end() : found.end() + _CONTEXT]


def word_before(found: Match) -> str:
    word = re.search(r"(?<![^\W_])([^\W_]+) $", text_before(found))
    return word[1] if word else ""


def word_after(found: Match) -> str:
    word = re.match(r" ([^\W_]+)", text_after(found))
    return word[1] if word else ""


def opens_sentence(found: Match) -> bool:
    return bool(_SENTENCE_START.search(text_before(found)[-8:]))


def stuttered(found: Match, word: str) -> str:
    """Read a stutter such as "W-what" by saying its word twice.

    A synthesiser would say the letter's name. Nor will a bare sound do: Piper makes another word
    of it, so that "puh-please" is heard as "pup, please".
    """
    if not word_after(found) and not opens_sentence(found):
        return word  # "What do you want, want?" would be no stutter
    first = word[0].upper() + word[1:] if found[0][0].isupper() else word
    return f"{first}, {word}"


def lower_capitals(text: str, is_initialism: Callable[[Match, bool], bool]) -> str:
    """Lower words in capitals, which a synthesiser might spell.

    `is_initialism` is given each of them, and whether it stands among other capitals.
    """

    def lowered(found: Match) -> str:
        word = found[0]
        stem = word.partition("'")[0]
        if not stem.isupper() or (len(stem) == 1 and not word.isupper()):
            return word
        neighbours = (word_before(found), word_after(found))
        among_capitals = [len(other) > 1 and other.isupper() for other in neighbours]
        shouted = any(among_capitals)
        if len(word) == 1 and not (word == "A" and all(among_capitals)):
            return word
        if len(stem) > 1 and is_initialism(found, shouted):
            return stem + word[len(stem) :].lower()
        opens = re.search(r"(?:^|[.!?]\W* )\W*$", text[max(0, found.start() - 8) : found.start()])
        return word.capitalize() if opens or stem == "I" else word.lower()

    return _LETTERS.sub(lowered, text)
