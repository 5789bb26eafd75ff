"""The audit log: who did what, through which interface (`face`), how it ended and how long it took.

Recording never fails what it records. A row that cannot be written is left out.
"""

import logging
import os
import re
import threading
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import col, delete, select

from inkreel import errors
from inkreel.processes import is_alive
from models.database import bookkeeping_transaction
from models.tables.audit_log import AuditEntry, AuditOutcome
from models.tables.columns import now
from models.workspace import Workspace
from operations.access.visitors import Visitor, public_side

OWNER, VISITOR = "owner", "visitor"
INTERFACES = ("cli", "mcp", "app", "chat", "schedule")
MAX_ROWS = 20_000
"""How many visitors' rows are kept, and as many others, so that a crowd cannot push those out."""

_TRIM_EVERY = 100
_SHOWN_AFTER_SECONDS = 1.0
_MAX_ERROR_LENGTH = 300
_MAX_LIST_LENGTH = 20
_NAME = re.compile(r"[\w.,^=/:-]{1,64}")
_SLUG = re.compile(r"[^\W_A-Z]+([-_,.][^\W_A-Z]+)*")
_SYMBOL = re.compile(r"[\w.^=/-]{1,24}")
_SLUG_ARGUMENTS = {
    "book", "series", "slug", "sequel_of", "agent", "page", "document", "gate", "kind", "answer",
    "status", "language", "chapters", "scenes", "effect", "redo", "face", "who", "work",
}  # fmt: skip
"""Arguments whose text is a slug or a choice."""
_SUCCESSES = (AuditOutcome.DONE, AuditOutcome.PROPOSED)
_REFUSALS = (errors.InvalidInput, errors.NotFound, errors.Conflict, errors.NotAllowed)


@dataclass
class OpenEntry:
    """A row that is being recorded. The block in `recorded` may add to it."""

    who: str
    face: str
    what: str
    details: dict[str, Any]
    act: str = ""
    """Replaces `what`, where the request's name would not say what was done."""
    outcome: AuditOutcome = AuditOutcome.RUNNING
    error: str | None = None
    withheld: list[str] = field(default_factory=list)
    """Free text that came with the request. It is cut out of an error that quotes it."""
    is_wanted: bool = True
    """While this is false, nothing is written."""
    is_written: bool = False
    faces_within: set[str] = field(default_factory=set)
    """The interfaces of the rows that were recorded inside the block."""
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    begun_at: datetime = field(default_factory=now)

    def take_arguments(self, arguments: Mapping[str, object]) -> None:
        """Keep the numbers, choices and slugs among them, and withhold all other text."""
        for name, given in arguments.items():
            values = list(given) if isinstance(given, list | tuple) else [given]
            if all(_is_harmless(name, value) for value in values):
                self.details = {**self.details, name: given}
            else:
                self.withheld += [value for value in values if isinstance(value, str)]

    def refuse(self, reason: str) -> None:
        self.end(AuditOutcome.REFUSED, reason)

    def exit_with(self, code: object) -> None:
        if code:
            number = int(code) if isinstance(code, int) else 1
            self.end(AuditOutcome.FAILED, f"It exited with {number}.")
        self.end(AuditOutcome.DONE)

    def end(self, outcome: AuditOutcome, error: str | None = None) -> None:
        """Only the first call has an effect."""
        if self.outcome is AuditOutcome.RUNNING:
            self.outcome, self.error = outcome, error

    def end_by(self, error: BaseException) -> None:
        if isinstance(error, errors.InkreelError):
            refused = isinstance(error, _REFUSALS)
            self.end(AuditOutcome.REFUSED if refused else AuditOutcome.FAILED, str(error))
        elif isinstance(error, SystemExit):
            self.exit_with(error.code)
        elif isinstance(error, KeyboardInterrupt):
            self.end(AuditOutcome.INTERRUPTED)
        elif isinstance(error, Exception):
            # Nobody has vetted what its message holds.
            self.end(AuditOutcome.FAILED, f"Unexpected {type(error).__name__}.")


_innermost: ContextVar[OpenEntry | None] = ContextVar("entry", default=None)


@dataclass(frozen=True)
class AuditRow:
    at: datetime
    who: str
    face: str
    what: str
    details: dict[str, Any]
    outcome: AuditOutcome
    error: str | None
    seconds: float | None
    """So far, while it runs. None if its process was killed."""

    @property
    def details_in_words(self) -> str:
        return ", ".join(_in_words(name, value) for name, value in self.details.items())

    @property
    def time_in_words(self) -> str:
        if self.seconds is None:
            return ""
        if self.seconds < 60:
            return f"{self.seconds:.2f} s" if self.seconds < 10 else f"{self.seconds:.0f} s"
        hours, minutes = divmod(round(self.seconds / 60), 60)
        return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def actor_of(workspace: Workspace) -> str:
    return VISITOR if isinstance(workspace, Visitor) else OWNER


@contextmanager
def recorded(
    workspace: Workspace, who: str, face: str, what: str, /, **safe_details: Any
) -> Iterator[OpenEntry]:
    """Leave a row for the block, which shows as running once it has lasted a second.

    Give only slugs, numbers and choices as details. Whatever looks like a sentence is dropped.
    """
    workspace, entry = public_side(workspace), OpenEntry(who, face, what, safe_details)
    ended, began = threading.Event(), time.monotonic()

    def write_running_row() -> None:
        # On a new machine, the block itself has yet to create the database.
        while not ended.wait(_SHOWN_AFTER_SECONDS):
            if _write(workspace, entry, None):
                return

    writer = threading.Thread(target=write_running_row, daemon=True)
    writer.start()
    outer = _innermost.get()
    _innermost.set(entry)
    try:
        yield entry
    except BaseException as error:
        entry.end_by(error)
        raise
    finally:
        seconds = round(time.monotonic() - began, 3)
        ended.set()
        writer.join()
        entry.end(AuditOutcome.DONE)
        _write(workspace, entry, seconds)
        _innermost.set(outer)
        if outer and entry.is_wanted:
            outer.faces_within.add(face)


def describe_act(act: str = "", /, **arguments: object) -> None:
    """Add to the row that is being recorded, if any, what only the operation knows."""
    if entry := _innermost.get():
        entry.act = act or entry.act
        entry.take_arguments(arguments)


def record_failure(reason: str) -> None:
    """Fail the row that is being recorded, if any, for an error that is not raised."""
    if entry := _innermost.get():
        entry.end(AuditOutcome.FAILED, reason)


def read_audit_log(
    workspace: Workspace,
    limit: int = 50,
    *,
    who: str | None = None,
    face: str | None = None,
    troubles: bool = False,
) -> list[AuditRow]:
    """Return the latest rows, the newest first. `troubles` are those that did not end well."""
    if face is not None and face not in INTERFACES:
        raise errors.InvalidInput(
            f"There is no face {face!r}. Use one of: {', '.join(INTERFACES)}."
        )
    if not workspace.has_database:
        return []
    query = select(AuditEntry)
    if who:
        query = query.filter_by(who=who)
    if face:
        query = query.filter_by(face=face)
    if troubles:
        query = query.where(col(AuditEntry.outcome).not_in(_SUCCESSES))
    query = query.order_by(col(AuditEntry.created_at).desc(), col(AuditEntry.id).desc())
    # Only its process can tell whether a running row is a trouble, so spare rows are read.
    query = query.limit(2 * limit + 20 if troubles else limit)
    with workspace.db.read() as session:
        rows = [_row_of(entry) for entry in session.exec(query)]
    if troubles:
        rows = [row for row in rows if row.outcome is not AuditOutcome.RUNNING]
    return rows[:limit]


def _row_of(entry: AuditEntry) -> AuditRow:
    outcome, error, seconds = entry.outcome, entry.error, entry.seconds
    if outcome is AuditOutcome.RUNNING:
        if is_alive(entry.process_id, seen_at=entry.created_at.timestamp()):
            seconds = round((now() - entry.created_at).total_seconds(), 3)
        else:
            outcome, error = AuditOutcome.INTERRUPTED, "Its end was not recorded."
    return AuditRow(
        entry.created_at, entry.who, entry.face, entry.what, entry.details, outcome, error, seconds
    )


def _write(workspace: Workspace, entry: OpenEntry, seconds: float | None) -> bool:
    if not entry.is_wanted:
        return False
    try:
        hide = workspace.settings.without_secrets
        state = {
            "what": hide(entry.act or entry.what),
            "details": _safe_details(entry.details, workspace),
            "outcome": entry.outcome,
            "error": entry.error and _shorten(hide(_redact(entry.withheld, entry.error))),
            "seconds": seconds,
        }
        row = insert(AuditEntry).values(
            token=entry.token,
            created_at=entry.begun_at,
            who=entry.who,
            face=entry.face,
            process_id=os.getpid(),
            **state,
        )
        with bookkeeping_transaction(workspace.home / "db.sqlite3") as connection:
            row = row.on_conflict_do_update(index_elements=["token"], set_=state)
            row_id = connection.execute(row.returning(col(AuditEntry.id))).scalar_one()
            if row_id % _TRIM_EVERY == 0:
                _trim(connection)
    except Exception as error:
        logging.getLogger(__name__).debug("No audit row for %s: %s", entry.what, error)
        return False
    entry.is_written = True
    return True


def _trim(connection: Connection) -> None:
    ids = col(AuditEntry.id)
    for whose in (col(AuditEntry.who) == VISITOR, col(AuditEntry.who) != VISITOR):
        oldest = select(ids).where(whose).order_by(ids.desc()).offset(MAX_ROWS)
        connection.execute(delete(AuditEntry).where(ids.in_(oldest)))


def _is_harmless(name: str, value: object) -> bool:
    if isinstance(value, int | float | Enum):
        return True
    if not isinstance(value, str):
        return False
    if name == "symbol":
        return bool(_SYMBOL.fullmatch(value))
    return name in _SLUG_ARGUMENTS and bool(_SLUG.fullmatch(value))


def _safe_details(details: dict[str, Any], workspace: Workspace) -> dict[str, Any]:
    def is_safe(value: object) -> bool:
        if isinstance(value, list | tuple):
            return 0 < len(value) <= _MAX_LIST_LENGTH and all(map(is_safe, value))
        if isinstance(value, str):
            has_secret = workspace.settings.without_secrets(value) != value
            return bool(_NAME.fullmatch(value)) and not has_secret
        return isinstance(value, int | float) and abs(value) < 1e15

    return {name: value for name, value in dict(details).items() if is_safe(value)}


def _redact(texts: Iterable[str], error: str) -> str:
    for text in sorted(filter(None, map(str.strip, texts)), key=len, reverse=True):
        if len(text) > len(error):
            continue
        for form in (text, repr(text)[1:-1]):
            error = re.sub(rf"(?<!\w){re.escape(form)}(?!\w)", "…", error)
    return error


def _shorten(error: str) -> str:
    error = " ".join(error.encode("utf-8", "replace").decode().split())
    return error if len(error) <= _MAX_ERROR_LENGTH else f"{error[: _MAX_ERROR_LENGTH - 1]}…"


def _in_words(name: str, value: object) -> str:
    name = name.replace("_", " ")
    if isinstance(value, bool):
        return name if value else f"no {name}"
    return f"{name} {' '.join(map(str, value)) if isinstance(value, list) else value}"
