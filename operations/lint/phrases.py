"""A workspace's banned phrases: the shipped list, changed by reviews, then by the owner's file.

Each layer is stored by itself and they are merged on reading, so none can overwrite another.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from inkreel import files
from inkreel.errors import Conflict, InvalidInput
from inkreel.files import write_with_backup
from inkreel.lint.checker import is_bannable
from inkreel.lint.grammar import shipped_phrases
from inkreel.lint.phrase_matcher import Keys, alternatives, includes, phrase_identity
from inkreel.manuscripts.lines import clean
from inkreel.text.languages import parse_language
from models.workspace import Workspace

_STARTER = """\
# Your own banned phrases, one a line. Upgrades and reviews never change this file.
# "heart raced/pounded" bans both, and "…" stands for up to three words.
# To lift a ban, write "allow:" before the phrase.
"""
_BULLET = re.compile(r"^(?:[-*+•–—]|\d+[.)])\s+")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_ALLOW = re.compile(r"(?i)^(?:allow|povolit)\s*:")
_WRAPPING = " \"'“”„‘’‚«»*_`,;"


@dataclass(frozen=True)
class PhraseReview:
    at: datetime
    added: tuple[str, ...]
    removed: tuple[str, ...]
    refused: tuple[str, ...]
    """Changes that would have overruled the owner, and additions that are no phrases."""


_LOG = TypeAdapter(list[PhraseReview])


def phrases(workspace: Workspace, language: str) -> list[str]:
    """Return the banned phrases: the owner's, the reviews' (newest first), the shipped ones."""
    language = parse_language(language)
    banned, allowed = _own_entries(workspace, language)
    listed = _by_identity(shipped_phrases(language), language)
    for review in reviews(workspace, language):
        for key in _by_identity(review.removed, language):
            listed.pop(key, None)
        listed = _by_identity(review.added, language) | listed
    kept = _without_allowed(listed.values(), allowed, language)
    return list(_by_identity([*banned, *kept], language).values())


def own_file(workspace: Workspace, language: str) -> Path:
    return workspace.media / "arthur" / "style" / parse_language(language) / "own_phrases.txt"


def own_text(workspace: Workspace, language: str) -> str:
    """Return the text of the owner's file, or a starter for one."""
    path = own_file(workspace, language)
    return files.read_text(path) if path.exists() else _STARTER


def save_own_text(workspace: Workspace, language: str, text: str, based_on: str) -> None:
    """Save the owner's file, with a backup, unless it has changed from `based_on`."""
    text = _with_newlines(text)
    with workspace.lock("phrases"):
        current = own_text(workspace, language)
        if text == current:
            return
        if current != _with_newlines(based_on):
            raise Conflict(
                "Your phrases were changed elsewhere since you opened them. "
                "Your text was not saved: compare the two, then save again."
            )
        write_with_backup(own_file(workspace, language), text)


def apply_review(
    workspace: Workspace, language: str, add: Sequence[str], remove: Sequence[str]
) -> PhraseReview:
    """Make and log the changes that a model proposes, short of overruling the owner."""
    language = parse_language(language)
    adding = _by_identity(_expanded(add), language)
    removing = _by_identity(_expanded(remove), language)
    with workspace.lock("phrases"):
        banned, allowed = _own_entries(workspace, language)
        own = _by_identity(banned, language)
        listed = _by_identity(phrases(workspace, language), language)
        new = [p for key, p in adding.items() if key not in listed and key not in removing]
        added = _without_allowed([p for p in new if is_bannable(p, language)], allowed, language)
        unwanted = [key for key in removing if key in listed and key not in adding]
        review = PhraseReview(
            at=datetime.now(UTC),
            added=tuple(added),
            removed=tuple(listed[key] for key in unwanted if key not in own),
            refused=(*(p for p in new if p not in added), *(own[k] for k in unwanted if k in own)),
        )
        log = _LOG.dump_json([*reviews(workspace, language), review], indent=2)
        files.write_bytes(_log_file(workspace, language), log)
    return review


def reviews(workspace: Workspace, language: str) -> list[PhraseReview]:
    """Return the language's reviews, the oldest first."""
    path = _log_file(workspace, language)
    try:
        return _LOG.validate_json(files.read_text(path)) if path.exists() else []
    except ValidationError as error:
        raise InvalidInput(
            f"{path} is damaged. Mend it, or move it away to undo every review of the phrases."
        ) from error


def _own_entries(workspace: Workspace, language: str) -> tuple[list[str], list[str]]:
    """Return the phrases that the owner bans, and those that the owner allows."""
    banned: list[str] = []
    allowed: list[str] = []
    for line in own_text(workspace, language).splitlines():
        entry, is_allowed = _ALLOW.subn("", _without_markup(_COMMENT.sub("", line)))
        (allowed if is_allowed else banned).extend(_expanded([entry]))
    return banned, allowed


def _expanded(entries: Iterable[str]) -> list[str]:
    return [phrase for entry in entries for phrase in alternatives(_without_markup(entry))]


def _without_markup(entry: str) -> str:
    return _BULLET.sub("", " ".join(clean(entry).split())).strip(_WRAPPING)


def _by_identity(entries: Iterable[str], language: str) -> dict[Keys, str]:
    found: dict[Keys, str] = {}
    for phrase in entries:
        if key := phrase_identity(phrase, language):
            found.setdefault(key, phrase)
    return found


def _without_allowed(banned: Iterable[str], allowed: Sequence[str], language: str) -> list[str]:
    return [p for p in banned if not any(includes(p, part, language) for part in allowed)]


def _with_newlines(text: str) -> str:
    return re.sub("\r\n?", "\n", text)


def _log_file(workspace: Workspace, language: str) -> Path:
    return own_file(workspace, language).with_name("reviews.json")
