"""Decorative Unicode letters as plain ones: a synthesiser would spell them, or skip them.

NFKC would not do: it misses small capitals, and turns m² into m2 and 2½ into 21⁄2.
"""

import re
import unicodedata

# Unicode's tags for characters that are another character in a different style.
_STYLES = ("<font>", "<circle>", "<super>", "<sub>")
_STYLED_NAME = re.compile(
    r"(?:LATIN LETTER SMALL CAPITAL|(?:NEGATIVE )?(?:SQUARED|CIRCLED) LATIN CAPITAL LETTER"
    r"|PARENTHESIZED LATIN (?:SMALL|CAPITAL) LETTER) ([A-Z])"
)
_COMPOUND_NAME = re.compile(
    r"(?:SMALL )?ROMAN NUMERAL|LATIN SMALL LIGATURE|LATIN SMALL LETTER LONG"
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_FULL_WIDTH_WORD = re.compile("[０-９Ａ-Ｚａ-ｚ]+")
_FULL_WIDTH = re.compile("[！-～￠-￦]+")
_EAST_ASIAN = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
# Unicode long had no small capital F or Q, so text generators borrow these.
_BORROWED = {"ғ": "f", "ǫ": "q"}
_BORROWED_LETTER = re.compile("(?<=[ᴀ-ᴢɢʜɪʟɴʀʏʙ])[ғǫ]|[ғǫ](?=[ᴀ-ᴢɢʜɪʟɴʀʏʙғ])")

_MARKS = "\u0300-\u036f\u0488\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"
_ACCENTS = "\u0300-\u030c\u030f\u0311\u0313\u0314\u031b\u0323-\u0329\u0331\u0342\u0345"
_MARK = re.compile(f"[{_MARKS}]")
# No alphabet piles up four marks, or strikes its letters through.
_DEFACED = re.compile(rf"[{_MARKS}]{{4}}|(?![{_ACCENTS}])[{_MARKS}]")


def plain_letters(text: str, *, has_accents: bool) -> str:
    """Return text in NFC, without letter styles or Zalgo marks. Powers and fractions stay.

    `has_accents` is whether the language needs the accents of a word that marks have defaced.
    """
    if text.isascii():
        return text
    text = re.sub(r"\S+", lambda word: _without_zalgo(word[0], has_accents), text)
    text = _BORROWED_LETTER.sub(lambda letter: _BORROWED[letter[0]], text)
    # Chinese and Japanese keep their own punctuation.
    full_width = _FULL_WIDTH_WORD if _EAST_ASIAN.search(text) else _FULL_WIDTH
    text = full_width.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    text = _NOT_ASCII.sub(lambda character: _unstyled(character[0]), text)
    return unicodedata.normalize("NFC", text)


def _without_zalgo(word: str, has_accents: bool) -> str:
    if not _DEFACED.search(word):
        return word
    word = _MARK.sub("", word)
    # An editor may have merged a letter with the first of its marks.
    return word if has_accents else _MARK.sub("", unicodedata.normalize("NFD", word))


def _unstyled(character: str) -> str:
    name = unicodedata.name(character, "")
    if letter := _STYLED_NAME.fullmatch(name):
        return letter[1].lower() if "SMALL" in name else letter[1]
    plain = unicodedata.normalize("NFKC", character)
    if _COMPOUND_NAME.match(name):
        return plain
    if "CIRCLED" in name and (value := unicodedata.numeric(character, None)) is not None:
        return f" {int(value)} "
    style = unicodedata.decomposition(character).partition(" ")[0]
    if style == "<super>" and (character in "ªº™℠" or not plain.isalpha()):
        return character
    return plain if style in _STYLES else character
