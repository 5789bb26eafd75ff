"""The ledger's row for a face that only the owner can reach."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from inkreel.errors import InkreelError

if TYPE_CHECKING:
    from operations.access.audit_log import OpenEntry


@contextmanager
def owners_row(face: str, what: str) -> Iterator["OpenEntry"]:
    from inkreel.settings import Settings
    from models.workspace import Workspace
    from operations.access.audit_log import OWNER, recorded

    try:
        workspace = Workspace()
    except (InkreelError, OSError):  # the request itself will say so, or mend it
        workspace = Workspace(settings=Settings.model_construct())
    with recorded(workspace, OWNER, face, what) as entry:
        yield entry
