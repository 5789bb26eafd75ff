"""Showing the dashes that an author typed as hyphens."""

import re

# The arrows --> and <-- are no dashes. Captions put a word joiner before the ">".
_TYPED_DASH = re.compile(r"(?<![-<])-{2,}(?!-|\u2060?>)")
_WITH_SPACED_EN_DASH = {"cs", "da", "de", "fi", "hu", "nb", "nl", "no", "pl", "sk", "sl", "sv"}
_BEFORE_A_DASH = re.compile(r"[\w.,;:!?…)]|(?<=\S)[“”\"’]")
_AFTER_A_DASH = re.compile(r"[\w„‚(]")


def with_dashes(text: str, language: str) -> str:
    """Replace each `--` and `---` by the language's dash."""
    return _TYPED_DASH.sub(lambda typed: _dash(typed, language), text)


def _dash(typed: re.Match[str], language: str) -> str:
    text, (start, end) = typed.string, typed.span()
    if len(typed[0]) > 3:  # stands for letters left out, as in "Mr. D----"
        return "——"
    if text[start - 1 : start].isdigit() and text[end : end + 1].isdigit():
        return "–"
    if language not in _WITH_SPACED_EN_DASH:
        return "—"
    before = " " if start and _BEFORE_A_DASH.match(text, start - 1) else ""
    after = " " if _AFTER_A_DASH.match(text, end) else ""
    return f"{before}–{after}"
