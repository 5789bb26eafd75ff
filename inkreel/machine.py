"""Facts about the computer and the installation."""

import os
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent.parent
"""Holds `media/` and `prefect.yaml`, in a checkout and in an installed wheel alike."""


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
