"""Signs that stand for words, and powers. A sign that no rule reads is dropped afterwards."""

import re
import unicodedata

from inkreel.narration.spoken.english.context import follows, is_function_word
from inkreel.narration.spoken.rules import Match, Rule, any_of, text_after, text_before

_BEFORE_NUMBERS = {
    "~": "about", "∼": "about", "≈": "about", "≤": "at most", "≥": "at least",
    "±": "plus or minus", "+": "plus", "#": "number", "№": "number", "§": "section",
    "§§": "sections", "¶": "paragraph", "√": "the square root of", "↑": "up", "▲": "up",
    "↓": "down", "▼": "down",
}  # fmt: skip
_BETWEEN_WORDS = {
    "+": "plus", "−": "minus", "=": "equals", "≠": "does not equal", "≈": "is about",
    "÷": "divided by", "×": "times", "@": "at", "±": "plus or minus",
}  # fmt: skip
_ANYWHERE = {"&": "and", "∞": "infinity"}
_POWERS = {"2": "squared", "3": "cubed"}
# Earlier rules have turned many numbers into words.
_NUMBER = (
    r"(?=\.?\d|(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|half|point"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b)"
)
_SUPERSCRIPT = "[⁰¹²³⁴-⁹]"
_CLOSING_BRACKET = re.compile(r"[^<]*\S>")


def _comparison(found: Match) -> str:
    before, after = text_before(found), text_after(found)
    if found[1] == "<":
        if re.match(r"3+(?:$|[!\"”]| [A-Z])", after) and not follows(found, r"\w+:|\d"):
            return "♥"
        return found[0] if _CLOSING_BRACKET.match(after) else " less than "
    # A prompt, or the end of a bracket.
    if (not before and found[0] != ">") or re.search(r"<[^\d\s][^>]*$", before):
        return found[0]
    old, new = re.search(r"(\d+) ?$", before), re.match(r"\d+", after)
    # In a list of statistics, "10 > 12" is an arrow.
    return " to " if old and new and int(old[1]) < int(new[0]) else " more than "


def _arrow(found: Match) -> str:
    """Read a change of value as "to". Any other arrow is a pause."""
    is_value = re.match(rf"[+−\[(-]?(?:{_NUMBER}|[A-Z]|level\b)", text_after(found))
    return " to " if is_value else ", "


def _power(found: Match) -> str:
    base, exponent = found[1], unicodedata.normalize("NFKC", found[2])
    is_symbol = len(base) == 1 or (len(base) == 2 and not is_function_word(base))
    if not (is_symbol or base.isdecimal()):
        return base  # the mark of a footnote
    exponent = exponent.removeprefix("^").replace("−", "minus ")
    return f"{base} {_POWERS.get(exponent, f'to the power of {exponent}')} "


RULES: list[Rule] = [
    # 10⁶, mc², 2^8
    (rf"(?<![^\W⁰¹²³⁴-⁹])([^\W⁰¹²³⁴-⁹]+)(⁻?{_SUPERSCRIPT}+|\^\d+)", _power),
    (f"{_SUPERSCRIPT}+", ""),
    # Lv. 4 → 5
    (r"(?<=[\w%)\]]) ?→ ?", _arrow),
    # x3, 2.5x
    (rf"(?<![^\W\d])(?<!\b0)[xX×] ?(?=\d)|(?<!\w)×{_NUMBER}|×(?=\d)", " times "),
    (r"(?<=\d)(?:[xX]| ?×)(?!\w)", " times"),
    # <100, >500; but not <Level 5>
    (rf"(?<![<>=])([<>]) ?{_NUMBER}", _comparison),
    (r"♥3+", ""),
    # 2 + 2 = 4, @ the docks
    (
        rf"(?<=[\w%)]) ({any_of(_BETWEEN_WORDS)}) (?=[\w(+−-])|(?<=\w)([=÷≠@])(?=\w)",
        lambda m: f" {_BETWEEN_WORDS[m[1] or m[2]]} ",
    ),
    # ~200, #1, +5, -5, 18+
    (rf"({any_of(_BEFORE_NUMBERS)}) ?{_NUMBER}", lambda m: f" {_BEFORE_NUMBERS[m[1]]} "),
    (rf"−{_NUMBER}|(?<![^\s(\[:/])[-–]{_NUMBER}", " minus "),
    (r"(?<=\d)\+|(?<=percent)\+", " plus "),
    (r"(?<![\w#@])@(?=[^\W\d]{2})", "at "),
    (r"(?<![\w#@])#(?=[^\W\d]{3})", "hashtag "),
    (r"(?<=[a-z] )%(?!\w)|(?<=\d)%", " percent"),
    (rf" ?({any_of(_ANYWHERE)}) ?", lambda m: f" {_ANYWHERE[m[1]]} "),
]
