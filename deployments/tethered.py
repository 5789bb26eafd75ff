"""`python -m deployments.tethered MODULE ARGUMENT…` runs a module until standard input closes.

The pipe closes however its holder ends, so no part outlives an `inkreel up` that is killed.
"""

import os
import runpy
import sys
import threading

import psutil

from deployments.processes import end


def main() -> None:
    # A pipe that one thread reads can hang another on Windows, so the module gets none.
    tether = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_end_when_closed, args=(tether,), daemon=True).start()
    sys.argv = sys.argv[1:]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


def _end_when_closed(tether: int) -> None:
    os.read(tether, 1)
    end(psutil.Process().children(recursive=True))
    os._exit(1)


if __name__ == "__main__":
    main()
