"""What one line of text looks like: a sentence, a title or an ornament."""

import re
import unicodedata

from inkreel.text.words import WORD, strip_accents

THE_END = ("the end", "end", "finis", "konec")

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_INVISIBLE = re.compile(
    "\xad\n?|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b\u2060\ufeff\ufffc\ufffe\uffff\ud800-\udfff]"
)
_LIGATURES = re.compile("[\ufb00-\ufb06]")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’“‘»«›‹)\]*_\s]*$|[\"”“»«’'][*_]*$")
_ORNAMENT = re.compile(r"[-~=*\s]*(?:o ?[0O] ?o|[xX](?: ?[xX]){2,}(?<!XXX)|ooo)[-~=*\s]*")
_PRONOUN = re.compile("(?:I|You|He|She|It|We|They) [a-z]")
_SMALL_WORD = re.compile(
    "an?|the|and|but|n?or|of|[io]n|[iu][nps](?:to|on)?|at|to|for|by|with|from|as|over|his|her|my"
    "|de|la|v[ao]n|[ikosuvz]|na|do|od|ze|ve|pod|nad"
)
_EXCERPT_CHARACTERS = 80


def clean(text: str) -> str:
    """Compose accents, part ligatures, and drop soft hyphens and other invisible characters."""
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _COLOUR_CODE.sub("", text)))


def fold(text: str) -> str:
    """Return the words alone, in lower case and without accents, for comparing."""
    lower = unicodedata.normalize("NFKD", text).casefold()  # a styled letter has no lower case
    return " ".join(WORD.findall(re.sub("['’]", "", strip_accents(lower))))


def excerpt(text: str) -> str:
    if len(text) <= _EXCERPT_CHARACTERS:
        return text
    return text[:_EXCERPT_CHARACTERS].rsplit(" ", 1)[0] + "…"


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-12:]))


def is_scene_break(text: str) -> bool:
    """Say whether a line is an ornament. Dots, question marks and emoji alone are speech."""
    text = text.strip()
    if not text or len(text) > 200:
        return False
    return bool(_ORNAMENT.fullmatch(text)) or not re.search(
        r"[^\W_]|[?!…\"'“”„‘’,;()$%€£Ⓐ-ⓩ\U0001f130-\U0001faff]|^[-–— ]*\.[. ]*$", text
    )


def reads_as_title(text: str, max_words: int = 14) -> bool:
    """Say whether a line is short, and neither a sentence nor the start of one."""
    return (
        0 < len(text.split()) <= max_words
        and (text[0].isupper() or text[0].isdigit())
        and not (_PRONOUN.match(text) and not is_capitalised(text))
        and not re.search(r"[.!?…,:;—–-][\"'”’“»«)]*$", text)
    )


def is_capitalised(text: str) -> bool:
    """Say whether a line is in capitals, or has them where a title of several words would."""
    words = re.findall(r"[^\W\d_][\w'’]*", text)
    capitals = sum(word[0].isupper() for word in words)
    small = all(word[0].isupper() or _SMALL_WORD.fullmatch(word) for word in words)
    small = small and bool(words) and words[-1][0].isupper()
    return (text.isupper() and len(text) > 3) or (small and capitals >= max(2, len(words) / 2))
