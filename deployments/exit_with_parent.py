"""Runs a module until standard input closes. Its arguments are `MODULE ARGUMENT…`.

The pipe closes however its holder ends, so no child outlives an `inkreel up` that is killed.
"""

import os
import runpy
import sys
import threading

from inkreel.processes import kill_children, take_stdin


def end_with_parent() -> None:
    """End this process and its children when standard input closes."""
    parent_pipe = take_stdin()

    def watch() -> None:
        os.read(parent_pipe, 1)
        kill_children()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def main() -> None:
    end_with_parent()
    sys.argv = sys.argv[1:]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
