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
    """glibc keeps what each thread has freed, so a long run would grow with every step."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def share_one_heap() -> None:
    """By default glibc gives each thread a heap, whose gaps add up from chapter to chapter."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_ARENA_MAX, 1)
