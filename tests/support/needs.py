"""Tests that need a large package skip without it on a user's machine, and fail in CI."""

import os
from importlib.util import find_spec

import pytest


def needs(*packages):
    missing = [name for name in packages if find_spec(name) is None]
    return pytest.mark.skipif(
        bool(missing) and not os.environ.get("CI"),
        reason=f"needs {', '.join(missing)}: install the `gpu` extra",
    )
