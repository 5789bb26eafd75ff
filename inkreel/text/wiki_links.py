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
    """`titles` is by page. A link to any other page becomes its bare words."""
    names, by_title = Names[str](language), {t.casefold(): page for page, t in titles.items()}
    for page, title in titles.items():
        names.add(page, [title], is_person=page in people)

    def found(text: str) -> list[LinkedText]:
        stretches, done = [], 0
        for page, span in names.mentions(text):
            stretches += [LinkedText(text[done : span.start]), LinkedText(span.of(text), page)]
            done = span.end
        return [*stretches, LinkedText(text[done:])]

    def linked(text: str) -> list[LinkedText]:
        stretches, done = [], 0
        for link in _WRITTEN_LINK.finditer(text):
            page = by_title.get(link[1].strip().casefold())
            stretches += [*found(text[done : link.start()]), LinkedText(link[2] or link[1], page)]
            done = link.end()
        return [stretch for stretch in (*stretches, *found(text[done:])) if stretch.text]

    return list(map(linked, texts))
