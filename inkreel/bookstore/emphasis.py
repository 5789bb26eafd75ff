"""Emphasis as people type it, with asterisks and underscores, and no other markup."""

import re
from functools import cache
from typing import TYPE_CHECKING

from inkreel.bookstore.draft import merged
from inkreel.prose.markup import Run

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Typists underline part of a word, `_un_likely`, which Markdown would leave as it is.
_PART_OF_WORD = re.compile(r"(?<!\w)_([^\W_]+)_(?=[^\W\d_]+\b)|(?<=[^\W_])_([^\W\d_]+)_(?!\w)")


def plain_text_runs(text: str) -> tuple[Run, ...]:
    """Read a paragraph of a text file, where a backslash is only a backslash."""
    if "*" not in text and "_" not in text:
        return (Run(text),)
    text = _PART_OF_WORD.sub(lambda found: f"*{found[1] or found[2]}*", text)
    return typed_runs(text.replace("\\", "\\\\"))


def typed_runs(text: str) -> tuple[Run, ...]:
    """Read emphasis and backslash escapes. A mark without a partner stays text."""
    runs = []
    italic = bold = 0
    for token in _parser().parseInline(text)[0].children or ():
        if token.tag == "em":
            italic += token.nesting
        elif token.tag == "strong":
            bold += token.nesting
        else:
            runs.append(Run("\n" if token.tag == "br" else token.content, italic > 0, bold > 0))
    return merged(runs)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["emphasis", "escape"])
