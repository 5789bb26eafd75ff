"""The audit log, which users know as the ledger: who did what, and how it ended."""

from enum import StrEnum
from typing import Any

from sqlmodel import Field

from models.tables.columns import Row, json_column, word_column


class AuditOutcome(StrEnum):
    RUNNING = "running"
    DONE = "done"
    PROPOSED = "proposed"
    """An agent has asked for a yes, and nothing was done."""
    REFUSED = "refused"
    """The request was at fault, or was not allowed."""
    FAILED = "failed"
    INTERRUPTED = "interrupted"


class AuditEntry(Row, table=True):
    """One row of the ledger. It was begun at `created_at`."""

    __tablename__ = "ledger"

    token: str = Field(unique=True)
    """Finds the row again. An id could be another row's once a backup has been restored."""
    who: str
    face: str
    what: str
    details: dict[str, Any] = json_column(dict)
    outcome: AuditOutcome = word_column(AuditOutcome)
    error: str | None = None
    seconds: float | None = None
    process_id: int
