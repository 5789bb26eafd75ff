"""What the command line and the MCP server put around a call: plain errors, and an audit row."""

import errno
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from inkreel.errors import DiskFull, InkreelError, InvalidInput
from inkreel.native_libraries import explain_load_failures

if TYPE_CHECKING:
    from models.workspace import Workspace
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


def audited_as_owner(interface: str, what: str) -> AbstractContextManager["OpenEntry"]:
    from operations.access.audit_log import OWNER, recorded

    return recorded(open_despite_bad_settings(), OWNER, interface, what)


def open_despite_bad_settings() -> "Workspace":
    """Open the workspace, with default settings if its `.env` is damaged.

    A request may be about to report that file, or to save or replace it.
    """
    from inkreel.settings import Settings
    from models.workspace import Workspace

    try:
        return Workspace()
    except (InkreelError, OSError):
        return Workspace(settings=Settings.model_construct())
