"""Turning the names of pages into links: as they stand in the text, or as `[[Title|words]]`."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from inkreel.text.names import Names

_WRITTEN_LINK = re.compile(r"\[\[([^][|\n]+)(?:\|([^][\n]+))?\]\]")


class LinkedText(NamedTuple):
    text: str
    page: str | None = None


def link_titles(
    texts: Sequence[str], titles: Mapping[str, str], language: str, people: Collection[str] = ()
) -> list[list[LinkedText]]:
    """Split each text at its links. `titles` is by page; a link to another page becomes text."""
    names, by_title = Names[str](language), {t.casefold(): page for page, t in titles.items()}
    for page, title in titles.items():
        names.add(page, [title], is_person=page in people)

    def link_names(text: str) -> list[LinkedText]:
        pieces, done = [], 0
        for page, span in names.mentions(text):
            pieces += [LinkedText(text[done : span.start]), LinkedText(span.of(text), page)]
            done = span.end
        return [*pieces, LinkedText(text[done:])]

    def link_text(text: str) -> list[LinkedText]:
        pieces, done = [], 0
        for link in _WRITTEN_LINK.finditer(text):
            page = by_title.get(link[1].strip().casefold())
            pieces += [*link_names(text[done : link.start()]), LinkedText(link[2] or link[1], page)]
            done = link.end()
        return [piece for piece in (*pieces, *link_names(text[done:])) if piece.text]

    return list(map(link_text, texts))
