"""`python -m tests.compat.keep_workspace NAME` keeps what this version stores, for later tests."""

import lzma
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.compat.tour import tour

KEPT = Path(__file__).with_name("kept")


def main(name):
    if (target := KEPT / name).exists():
        sys.exit(f"{target} exists, and what is kept is never written again.")
    with TemporaryDirectory(prefix="inkreel-") as folder:
        tour(Path(folder))
        shutil.copytree(Path(folder, "shared"), target / "sync")
        for file in ("bookstore.json", "studio.json"):
            shutil.copy(Path(folder, file), target)
        backup = Path(folder, "workspace.zip").read_bytes()
        (target / "workspace.zip.xz").write_bytes(lzma.compress(backup))  # its WAVs shrink well


if __name__ == "__main__":
    main(*sys.argv[1:])
