"""`python -m deployments.tethered MODULE ARGUMENT…` runs a module until standard input closes.

The pipe closes however its holder ends, so no part outlives an `inkreel up` that is killed.
"""

import os
import runpy
import sys
import threading
from collections.abc import Callable

import psutil

from inkreel.processes import end


def end_with_parent(tidy_up: Callable[[], object]) -> None:
    # On Windows, a thread that reads standard input can hang one that loads a library.
    tether = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(tether, 1)
        tidy_up()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def main() -> None:
    end_with_parent(lambda: end(psutil.Process().children(recursive=True)))
    sys.argv = sys.argv[1:]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
