"""Measuring the memory of a command, for the other benchmarks."""

import time
from contextlib import suppress

import psutil


def peak_megabytes(process: psutil.Popen, every_seconds: float) -> float:
    """Wait for a process, and return the most memory that it and its children held together."""
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(every_seconds)
    return peak / 1e6
