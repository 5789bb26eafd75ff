"""Binding a long audiobook against a short one: `python benchmarks/audiobook.py [--chapters N]`.

Each runs as the command does, in a process of its own, and the long one may take a tenth more
memory. The chapters repeat a few sentences, so that Piper has little to say and binding is what is
timed. The cover is given, since drawing one takes more memory than all else.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from PIL import Image

from benchmarks.memory import peak_megabytes
from models.workspace import Workspace
from operations.books import importing
from operations.books.books import update_book
from operations.workflows.lock import freeze_chapters

MAX_GROWTH = 1.1
PARAGRAPH = "The ferry left the harbour at dawn. Ilka stood at the rail and watched the town go by."


def export(chapters: int, folder: Path) -> float:
    """Return the peak memory of the command and its children, in MB."""
    workspace, text = Workspace(folder / "home"), f"{PARAGRAPH}\n\n" * 50
    book = "".join(f"# Chapter {number}\n\n{text}" for number in range(1, chapters + 1))
    source, cover = folder / "long.md", folder / "cover.png"
    source.write_text(f"---\ntitle: Long\n---\n\n{book}", "utf-8")
    slug = importing.import_manuscript(workspace, importing.read(source), name=source.name).book
    freeze_chapters(workspace, slug, None)
    Image.new("RGB", (625, 1000), "teal").save(cover)
    update_book(workspace, slug, cover=cover)
    inkreel = sys.executable, "-c", "from ui.cli.main import main; main()"
    with tempfile.TemporaryFile() as result:
        command = psutil.Popen(
            [*inkreel, "export", "audiobook", slug, "--out", folder / "long.m4b", "--json"],
            env={**os.environ, "INKREEL_HOME": str(workspace.home)},
            stdout=result,
            stderr=subprocess.DEVNULL,
        )
        started = time.monotonic()
        peak = peak_megabytes(command, 0.1)
        result.seek(0)
        minutes = json.load(result)["duration"] / 60
    seconds = time.monotonic() - started
    print(f"{chapters} chapters, {minutes:.0f} minutes: {seconds:.0f} s, {peak:.0f} MB")
    return peak


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chapters", type=int, default=12)
    peaks = []
    for chapters in (2, parser.parse_args().chapters):
        with tempfile.TemporaryDirectory() as folder:
            peaks.append(export(chapters, Path(folder)))
    return int(peaks[1] > MAX_GROWTH * peaks[0])


if __name__ == "__main__":
    sys.exit(main())
