"""Telling what characters say from what the narrator says."""

import re
from collections.abc import Iterator

from inkreel.text.markup import Span

# Speech that goes on in the next paragraph has no closing mark. A single quote may also be an
# apostrophe, so it needs a closing mark unless it opens the paragraph.
_QUOTED = re.compile(
    r"""(?<!\w)(?:
        „[^“”"]*[“”"]? | ,,(?=\w)[^“”"]*[“”"]? | ["“”](?![ ])[^"”]*["”]? | «[^»]*»? | »[^«]*«?
        | ‚[^‘’']*[‘’']
        | (?:^['‘](?=[^\W\d])|['‘](?=[^\W\da-z])|(?<=,[ ])['‘](?=\w))
          .*?(?:(?<=[^\w\s])['’](?!\w)|(?<=[^s])(?<!in)['’](?!\w)|$)
    )""",
    re.VERBOSE,
)
_OPENING_DASH = re.compile(r"[—–―]|--?(?= )")
_TURN = re.compile(r"(?<=[,.!?…]) ?[—–―-] | [—–―](?=[^\W\d])| [—–―] (?=[a-zřš]\w+l[aiy]?\b)")


def speeches(paragraph: str) -> Iterator[Span]:
    """Yield the direct speech of a paragraph without markup, with its quotes or dashes."""
    if not _OPENING_DASH.match(paragraph):
        yield from (Span(*found.span()) for found in _QUOTED.finditer(paragraph))
        return
    turns = [0, *(turn.end() for turn in _TURN.finditer(paragraph, 2)), len(paragraph)]
    yield from map(Span, turns[::2], turns[1::2])
