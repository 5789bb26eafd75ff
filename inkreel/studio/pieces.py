"""What a recording is made of. Times are seconds from the recording's start."""

from dataclasses import dataclass
from typing import NamedTuple

from inkreel.prose.markup import Span

WORDS_A_MINUTE = 155


class Word(NamedTuple):
    text: str
    """As written, with its punctuation and any space that follows."""
    start: float
    end: float


@dataclass(frozen=True)
class Piece:
    """The sound of one request to the narrator."""

    span: Span | None
    """In the scene's text; None for the chapter's title."""
    key: str
    start: float
    end: float
    words: tuple[Word, ...]
