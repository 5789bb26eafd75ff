"""Every table, so that importing one registers all."""

from models.tables.canon import Entity, EntityKind, Universe
from models.tables.library import Book, BookState, Chapter, ChapterVersion, Series
from models.tables.memory import EntryKind, MemoryEntry, VectorSpace
from models.tables.money import CallState, Charge
from models.tables.runs import Run, RunKind, RunState
from models.tables.studio import (
    Decision,
    Episode,
    Gate,
    Picture,
    Recording,
    Scene,
    SoundtrackTake,
    StudioProject,
    Verdict,
)

__all__ = [
    "Book",
    "BookState",
    "CallState",
    "Chapter",
    "ChapterVersion",
    "Charge",
    "Decision",
    "Entity",
    "EntityKind",
    "EntryKind",
    "Episode",
    "Gate",
    "MemoryEntry",
    "Picture",
    "Recording",
    "Run",
    "RunKind",
    "RunState",
    "Scene",
    "Series",
    "SoundtrackTake",
    "StudioProject",
    "Universe",
    "VectorSpace",
    "Verdict",
]
