"""Errors of Python's and the system's that are really the user's to mend."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

from inkreel.errors import DiskFull, InkreelError, InvalidInput
from inkreel.native_libraries import explain_load_failures


@contextmanager
def in_plain_words() -> Iterator[None]:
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
