"""Text as a person would read it aloud: numbers as words, and punctuation as pauses."""

import re
import unicodedata
from importlib import import_module
from types import ModuleType

from inkreel.narration.spoken.rules import Rule, rewrite
from inkreel.text.languages import language_code
from inkreel.text.styled_letters import plain_letters

_READERS = {"en": "english", "cs": "czech"}
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff\ufe0e\ufe0f"))
# A language's reader gets one spelling of each sign. What it leaves unread is dropped afterwards.
_NORMALISING: list[Rule] = [
    # A line break is a pause, even after a heading without a full stop.
    (r"(?<=[^\W_])[^\S\n]*\n[^\S\n]*\n\s*", ". "),
    (r"(?<=\d) ?\* ?(?=\d)", " × "),
    (r"\*+", ""),
    (r"[\s_]+", " "),
    (r"[’ʼ]", "'"),
    (r"[‐‑]", "-"),
    # The cells of a table, or the items of a list on one line.
    (r"(?<=\S) [|•│] (?=\S)", ", "),
    (r"\.(?: ?\.){2,}", "…"),
    (r"(?:--?|==?)>|[⇒⟶⟹⇨➔➜➝➞➡⭢]", "→"),
    (r"<=(?= ?\d)", "≤"),
    (r">=(?= ?\d)", "≥"),
    (r"\+/?-(?= ?\d)", "±"),
    (r"℃", "°C"),
    (r"℉", "°F"),
]
_PAUSES: list[Rule] = [
    (r"[\"“”„‚«»‹›‘]|(?<!\w)'|'(?!\w)", ""),
    (r"[#\\<>|^~`•·†‡§¶/]|(?<!\w)@|@(?!\w)", " "),
    (r"(?<!\d)(?<!\d )[=+%]+(?! ?\d)", " "),
    (r"[()\[\]{}]", ","),
    (r"[—―–‒]+|-{2,}|(?<!\w)-(?!\d)|-(?![\w ])|…(?=[\s,]*\w)", "—"),
    (r"…", "."),
]
# Of several marks in a row, the strongest is heard.
_MARKS = "?!.:;—,"
_MARK_RUN = re.compile(rf" ?[{_MARKS}][{_MARKS} ]*")


def spoken(text: str, language: str) -> str:
    """Rewrite plain text for a voice. English and Czech are spelt out; the rest is only tidied."""
    text = plain_letters(text.translate(_INVISIBLE), has_accents=language_code(language) != "en")
    text = rewrite(text.strip(), _NORMALISING).strip()
    if reader := _reader(language):
        text = reader.spell_out(text)
    text = "".join(" " if _is_unspeakable(character) else character for character in text)
    text = rewrite(text, _PAUSES)
    text = _MARK_RUN.sub(_strongest_mark, " ".join(text.split())).strip()
    return text if re.search(r"\w", text) else ""


def leads_into(before: str, following: str, language: str) -> bool:
    """Say whether the stop that ends `before` is that of a title or another abbreviation.

    Such a stop ends no sentence. `following` is the next word.
    """
    reader = _reader(language)
    return bool(reader and reader.leads_into(before, following))


def _reader(language: str) -> ModuleType | None:
    name = _READERS.get(language_code(language))
    return import_module(f"{__name__}.{name}") if name else None


def _is_unspeakable(character: str) -> bool:
    """A synthesiser would announce ornaments, arrows and emoji by name."""
    category = unicodedata.category(character)
    ornament = category in ("So", "Sk", "Sm") and character not in "°+=×"
    return ornament or category in ("Cc", "Cs", "Co", "Cn")


def _strongest_mark(run: re.Match[str]) -> str:
    text, mark = run.string, min(run[0].replace(" ", ""), key=_MARKS.index)
    if run.start() == 0:
        return ""
    if run.end() == len(text):
        return mark if mark in "?!" else "."
    if mark == "—":
        return " — "
    in_number = text[run.start() - 1].isdigit() and text[run.end()].isdigit()
    # As in 3.5, 10:30 or example.org, which a synthesiser knows how to read.
    return mark if run[0] == mark and (in_number or mark == ".") else f"{mark} "
