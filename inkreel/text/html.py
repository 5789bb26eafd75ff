"""A chapter's Markdown as HTML, with its emphasis and scene breaks and nothing else."""

from collections.abc import Sequence
from html import escape
from itertools import groupby

from inkreel.text.markup import SCENE_BREAK, Span, paragraphs, plain_positions, runs


def prose_html(markdown: str) -> str:
    return "".join(paragraph_html(span.of(markdown)) for span in paragraphs(markdown))


def paragraph_html(markdown: str, marked: Sequence[Span] = ()) -> str:
    if markdown == SCENE_BREAK:
        return f'<p class="break">{SCENE_BREAK}</p>'
    shown, positions = [], iter(plain_positions(markdown)[1] if marked else ())

    def is_marked(_: str) -> bool:
        position = next(positions)
        return any(span.start <= position < span.end for span in marked)

    for run in runs(markdown):
        parts = groupby(run.text, is_marked) if marked else [(False, iter(run.text))]
        texts = ((is_mark, escape("".join(letters))) for is_mark, letters in parts)
        html = "".join(f"<mark>{part}</mark>" if is_mark else part for is_mark, part in texts)
        html = f"<em>{html}</em>" if run.italic else html
        shown.append(f"<strong>{html}</strong>" if run.bold else html)
    return f"<p>{''.join(shown)}</p>"
