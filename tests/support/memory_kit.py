"""Small libraries for the tests of story memory, and an embedder that counts and can fail."""

import random
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
from sqlmodel import select

from inkreel.errors import ProviderError
from inkreel.providers import registry
from inkreel.providers.protocols import Floats
from inkreel.settings import load_settings
from models.queries.books import add_chapter, get_book, put_in_order, record_state
from models.queries.series import add_book
from models.tables import MemoryEntry
from models.workspace import Workspace
from operations.books.chapters import read_chapter, save_chapter
from operations.memory import index_chapters
from operations.memory.scope import Scope
from operations.memory.search import Hit, search
from operations.workflows.lock import freeze_chapters


@dataclass
class CountingEmbedder:
    """Hashes words into a vector, so texts that share words lie close."""

    name: str = "counting"
    dimensions: int = 32
    texts: list[str] = field(default_factory=list)
    calls_left: int = 10**6

    def embed(self, texts: Sequence[str], *, as_queries: bool = False) -> Floats:
        if self.calls_left <= 0:
            raise ProviderError("The embedder is down.")
        self.calls_left -= 1
        self.texts += [] if as_queries else texts
        return np.stack([self.vector(text) for text in texts])

    def vector(self, text: str) -> Floats:
        vector = np.full(self.dimensions, 0.01, np.float32)
        for word in re.findall(r"\w+", text.lower()):
            vector[zlib.crc32(word.encode()) % self.dimensions] += 1
        return vector / np.linalg.norm(vector)


@dataclass
class Library:
    workspace: Workspace
    embedder: CountingEmbedder

    def add(self, slug: str, *chapters: str, language: str = "en", series: str = "") -> None:
        """Add a book, lock it and index it."""
        self.add_locked(slug, *chapters, language=language, series=series)
        self.index(slug)

    def add_locked(self, slug: str, *chapters: str, language: str = "en", series: str = "") -> None:
        with self.workspace.db.write() as session:
            book = add_book(session, slug, title=slug, language=language, series=series)
            rows = [add_chapter(session, book, "Title", text, "import") for text in chapters]
            put_in_order(session, book, rows)
            record_state(session, book, "Imported")
        freeze_chapters(self.workspace, slug, None)

    def revise(self, slug: str, number: int, text: str, *, lock: bool = True) -> None:
        edited = read_chapter(self.workspace, slug, number)
        save_chapter(self.workspace, edited, title=edited.title, markdown=text)
        if lock:
            freeze_chapters(self.workspace, slug, [number])

    def gaps(self, slug: str) -> list[int]:
        book_id = get_book(self.workspace, slug).id
        with self.workspace.db.read() as session:
            return index_chapters.chapters_with_gaps(session, book_id)

    def index(self, slug: str) -> int:
        """Take the lock flow's steps."""
        for chapter_id in self.gaps(slug):
            index_chapters.cut_chapter(self.workspace, chapter_id)
        return index_chapters.embed_entries(
            self.workspace, book_id=get_book(self.workspace, slug).id
        )

    def find(self, query: str, limit: int = 3, **scope) -> list[Hit]:
        return search(self.workspace, [query], Scope(**scope), limit=limit).hits[0]

    def entries(self) -> list[MemoryEntry]:
        with self.workspace.db.read() as session:
            return list(session.exec(select(MemoryEntry)))

    def assert_in_step(self) -> None:
        """Every row has its keywords and the vector of its text, and there are no others."""
        entries = self.entries()
        with self.workspace.db.write() as session:
            execute = session.connection().exec_driver_sql
            execute(
                "INSERT INTO memory_keyword (memory_keyword, rank) VALUES ('integrity-check', 1)"
            )
            indexed = set(execute("SELECT DISTINCT doc FROM memory_occurrence").scalars())
            vectors = dict(execute("SELECT entry_id, embedding FROM memory_vector").all())
        assert indexed == {entry.id for entry in entries}
        assert vectors == {e.id: self.embedder.vector(e.text).tobytes() for e in entries}
        assert all(entry.embedded for entry in entries)


def library_in(home: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Library]:
    library = Library(Workspace(home, load_settings(home)), CountingEmbedder())
    build = registry.provider_for
    monkeypatch.setattr(
        registry,
        "provider_for",
        lambda role, *rest: library.embedder if role == "embedder" else build(role, *rest),
    )
    yield library
    library.workspace.db.engine.dispose()


def filler(seed: int, sentences: int = 40) -> str:
    """Return paragraphs of made-up words."""
    chance = random.Random(seed)

    def word() -> str:
        return "".join(chance.choice("bdfgklmnprtv") + chance.choice("aiou") for _ in range(3))

    def sentence() -> str:
        return " ".join(word() for _ in range(chance.randint(6, 18))).capitalize() + "."

    return "\n\n".join(" ".join(sentence() for _ in range(4)) for _ in range(sentences // 4))
