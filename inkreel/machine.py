"""Facts about the computer and the installation."""

import ctypes
import os
import sys
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent.parent
"""Holds `media/` and `prefect.yaml`, in a checkout and in an installed wheel alike."""

_M_ARENA_MAX = -8


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def return_freed_memory() -> None:
    """Give freed memory back to the system. glibc would keep it, and a long run would grow."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def share_one_heap() -> None:
    """Have all threads use one heap. glibc would give each its own, whose gaps add up."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_ARENA_MAX, 1)
