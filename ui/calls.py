"""What the command line and the MCP server put around a call: plain errors, and an audit row."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from inkreel.errors import DiskFull, InkreelError, InvalidInput
from inkreel.native_libraries import explain_load_failures

if TYPE_CHECKING:
    from operations.access.audit_log import OpenEntry


@contextmanager
def as_user_errors() -> Iterator[None]:
    """Turn the errors of Python and the system that the user can fix into `InkreelError`s."""
    try:
        with explain_load_failures():
            yield
    except OverflowError as error:
        raise InvalidInput("That number is too large.") from error
    except UnicodeEncodeError as error:
        if error.reason != "surrogates not allowed":
            raise
        raise InvalidInput(
            "The name of a file or folder is not UTF-8, and cannot be used here. Rename it."
        ) from error
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise DiskFull(
                "The disk is full. Nothing finished was lost: free some space and run again."
            ) from error
        if error.filename is None:
            raise
        raise InkreelError(f"{os.fsdecode(error.filename)}: {error.strerror}.") from error


@contextmanager
def audited_as_owner(interface: str, what: str) -> Iterator["OpenEntry"]:
    from inkreel.settings import Settings
    from models.workspace import Workspace
    from operations.access.audit_log import OWNER, recorded

    try:
        workspace = Workspace()
    except (InkreelError, OSError):  # the request itself will report that, or fix it
        workspace = Workspace(settings=Settings.model_construct())
    with recorded(workspace, OWNER, interface, what) as entry:
        yield entry
