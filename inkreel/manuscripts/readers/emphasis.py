"""Emphasis as people type it, with asterisks and underscores, and no other markup."""

import re
from functools import cache
from typing import TYPE_CHECKING

from inkreel.manuscripts.parsed_file import merge_runs
from inkreel.text.markup import StyledText

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Typists underline part of a word, `_un_likely`, which Markdown would leave as it is.
_PART_OF_WORD = re.compile(r"(?<!\w)_([^\W_]+)_(?=[^\W\d_]+\b)|(?<=[^\W_])_([^\W\d_]+)_(?!\w)")
_STARS = r"(?<![\\*])\*+"
_OPENING = re.compile(rf"(?<![^\W_]){_STARS}(?=[^\s*])")
_CLOSING = re.compile(rf"(?<=\S){_STARS}(?![^\W_]|\*)")
_STARRED_WORD = re.compile(r"(?<![\w*])(?:[^\W_]+\*+[^\W_]+|\d+(?:\*\d+)+)(?![\w*])")


def with_literal_stars(text: str) -> str:
    """Escape the asterisks of `d*mn` and `2*3*4`, which Markdown would pair up as emphasis."""
    if "*" not in text or len(_OPENING.findall(text)) > len(_CLOSING.findall(text)):
        return text
    return _STARRED_WORD.sub(lambda word: word[0].replace("*", "\\*"), text)


def plain_text_runs(text: str) -> tuple[StyledText, ...]:
    """Read a paragraph of a text file, where a backslash is only a backslash."""
    if "*" not in text and "_" not in text:
        return (StyledText(text),)
    text = _PART_OF_WORD.sub(lambda found: f"*{found[1] or found[2]}*", text)
    return typed_runs(with_literal_stars(text.replace("\\", "\\\\")))


def typed_runs(text: str) -> tuple[StyledText, ...]:
    """Read emphasis and backslash escapes. A mark without a partner stays text."""
    runs = []
    italic = bold = 0
    for token in _parser().parseInline(text)[0].children or ():
        if token.tag == "em":
            italic += token.nesting
        elif token.tag == "strong":
            bold += token.nesting
        else:
            content = "\n" if token.tag == "br" else token.content
            runs.append(StyledText(content, italic > 0, bold > 0))
    return merge_runs(runs)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["emphasis", "escape"])
