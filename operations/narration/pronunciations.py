"""A series' pronunciation list, and the words that Piper would be given for a text.

An edit of the list can make episodes stale, so it goes through `operations.episodes`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from inkreel.errors import InvalidInput
from inkreel.narration.pronunciations import Pronunciations, pronounced
from inkreel.text.languages import guess_language, parse_language
from inkreel.text.markup import StyledText, from_runs, plain
from models.queries.books import find_book
from models.queries.series import pronunciations_of
from models.workspace import Workspace


@dataclass(frozen=True)
class SpokenTexts:
    language: str
    texts: list[str]
    """One for each text that was given; empty where there is nothing to say."""


def list_pronunciations(workspace: Workspace, slug: str) -> dict[str, str]:
    """Return the list of the book's series, from each written form to the spoken one."""
    with workspace.db.read() as session:
        return pronunciations_of(session, find_book(session, slug).series_id)


def spoken_texts(
    workspace: Workspace,
    texts: Sequence[str],
    *,
    language: str | None = None,
    book: str | None = None,
) -> SpokenTexts:
    """Spell plain texts out for Piper. A `book` brings its language and its pronunciations."""
    code = None if language is None else _checked_language(language)
    pronunciations: Pronunciations = {}
    if book is not None:
        with workspace.db.read() as session:
            found = find_book(session, book)
            pronunciations = pronunciations_of(session, found.series_id)
        code = code or found.language
    code = code or _likely_language(workspace, "\n".join(texts))
    return SpokenTexts(code, [_spoken(text, code, pronunciations) for text in texts])


def _checked_language(name: str) -> str:
    """Refuse an unknown code. A book may have one, but here it would only hide the rules."""
    from iso639 import is_language

    if not is_language(code := parse_language(name)):
        raise InvalidInput(f"{name!r} is no language code. Give one such as en or cs.")
    return code


def _likely_language(workspace: Workspace, text: str) -> str:
    guess = guess_language(text)
    has_accents = any(letter.isalpha() and not letter.isascii() for letter in text)
    # "3:45" could be in any language, so it is taken for the one that the author usually writes.
    return guess.code if guess.sure or has_accents else workspace.settings.language_codes[0]


def _spoken(text: str, language: str, pronunciations: Pronunciations) -> str:
    """Spell the text out a sentence at a time, as narration does: no rule sees further."""
    from inkreel.providers.speech.piper.narrator import text_to_read
    from inkreel.text.sentences import split_sentences

    markdown = "\n\n".join(from_runs([StyledText(line)]) for line in text.splitlines())
    sentences = [plain(found.span.of(markdown)) for found in split_sentences(markdown, language)]
    spelt = [text_to_read(pronounced(one, pronunciations), language) for one in sentences]
    return " ".join(filter(None, spelt))
