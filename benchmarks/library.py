"""Ten novels against one: `python benchmarks/library.py [--words N]`.

Importing and locking ten may take 12 times as long as one, and a search within one book twice as
long. The operations are timed in this process, since a command's fixed start would flatter both.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from inkreel.machine import BUNDLE, core_count
from inkreel.text.markup import plain
from inkreel.text.sentences import split_sentences
from models.queries.books import get_book
from models.workspace import Workspace
from operations.books import importing
from operations.memory import index_chapters
from operations.memory.scope import Scope
from operations.memory.search import search
from operations.workflows.lock import freeze_chapters

NOVELS, QUERIES, CHAPTER_WORDS = 10, 50, 2500
MAX_LOCKING_RATIO, MAX_SEARCH_RATIO = 12, 2


class Seconds(NamedTuple):
    wall: float
    processor: float


def timed(work: Callable[[], object]) -> Seconds:
    wall, processor = time.perf_counter(), time.process_time()
    work()
    return Seconds(time.perf_counter() - wall, time.process_time() - processor)


def sample_sentences() -> list[str]:
    story = importing.read(BUNDLE / "media" / "sample" / "story.md")
    texts = [chapter.text for chapter in story.chapters]
    return [plain(s.span.of(text)) for text in texts for s in split_sentences(text, "en")]


def write_novel(folder: Path, number: int, sentences: list[str], words: int) -> Path:
    """Deal out the sample story's sentences anew.

    All the novels then share every word, which is the hardest case for a keyword index.
    """
    rng, lines = random.Random(number), []
    for chapter in range(1, max(words // CHAPTER_WORDS, 2) + 1):
        lines.append(f"# Chapter {chapter}")
        written = 0
        while written < CHAPTER_WORDS:
            lines.append(" ".join(rng.sample(sentences, rng.randint(2, 7))))
            written += len(lines[-1].split())
    file = folder / f"novel-{number}.md"
    file.write_text("\n\n".join(lines), "utf-8")
    return file


def import_and_lock(workspace: Workspace, files: list[Path]) -> None:
    for file in files:
        importing.import_manuscript(workspace, importing.read(file), name=file.name, book=file.stem)
        freeze_chapters(workspace, file.stem, None)
        book_id = get_book(workspace, file.stem).id
        with workspace.db.read() as session:
            chapter_ids = index_chapters.chapters_with_gaps(session, book_id)
        for chapter_id in chapter_ids:
            index_chapters.cut_chapter(workspace, chapter_id)
        index_chapters.embed_entries(workspace, book_id=book_id)


def time_searches(workspaces: list[Workspace], book: str, queries: list[str]) -> list[Seconds]:
    """Return each workspace's median. They take turns, so that a busy moment slows both."""
    rounds = [
        [timed(partial(search, workspace, [query], Scope(book))) for workspace in workspaces]
        for query in queries
    ]
    return [
        Seconds(*map(statistics.median, zip(*times, strict=True)))
        for times in zip(*rounds, strict=True)
    ]


def report(what: str, one: Seconds, ten: Seconds, max_ratio: int) -> bool:
    for clock, small, large in zip(Seconds._fields, one, ten, strict=True):
        print(f"{what}, {clock}: {small:.3f} s against {large:.3f} s, {large / small:.2f}x")
    passed = ten.processor <= max_ratio * one.processor
    print(f"{what}: {'within' if passed else 'OVER'} the limit of {max_ratio}x in processor time")
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=50_000, help="the length of each novel")
    words = parser.parse_args().words
    sentences = sample_sentences()
    queries = [" ".join(s.split()[:8]) for s in random.Random(0).sample(sentences, QUERIES)]
    print(f"{NOVELS} novels of {words:,} words, on {core_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        files = [write_novel(folder, n, sentences, words) for n in range(1, NOVELS + 1)]
        warm, one, ten = (Workspace(folder / name) for name in ("warm", "one", "ten"))
        import_and_lock(warm, [write_novel(folder, 0, sentences, 0)])  # loads the model
        locking = (
            timed(partial(import_and_lock, one, files[:1])),
            timed(partial(import_and_lock, ten, files)),
        )
        searching = time_searches([one, ten], files[0].stem, queries)
        everywhere = statistics.median(timed(partial(search, ten, [q])).wall for q in queries[:9])
        for workspace in (warm, one, ten):
            workspace.db.engine.dispose()  # Windows deletes no open file
    passed = [
        report("Import and lock", *locking, MAX_LOCKING_RATIO),
        report("Search in one book", searching[0], searching[1], MAX_SEARCH_RATIO),
    ]
    print(f"Search in all ten books, wall: {everywhere:.3f} s")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
