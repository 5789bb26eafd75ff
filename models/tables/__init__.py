"""Every table, so that importing one registers all."""

from models.tables.canon import Entity, EntityKind, Universe
from models.tables.documents import Document, Section, SectionEdit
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
from models.tables.writing import (
    Appraisal,
    ChapterPlan,
    Commission,
    CraftNote,
    Feedback,
    Message,
    Reading,
    Secret,
    SecretKind,
)

__all__ = [
    "Appraisal",
    "Book",
    "BookState",
    "CallState",
    "Chapter",
    "ChapterPlan",
    "ChapterVersion",
    "Charge",
    "Commission",
    "CraftNote",
    "Decision",
    "Document",
    "Entity",
    "EntityKind",
    "EntryKind",
    "Episode",
    "Feedback",
    "Gate",
    "MemoryEntry",
    "Message",
    "Picture",
    "Reading",
    "Recording",
    "Run",
    "RunKind",
    "RunState",
    "Scene",
    "Secret",
    "SecretKind",
    "Section",
    "SectionEdit",
    "Series",
    "SoundtrackTake",
    "StudioProject",
    "Universe",
    "VectorSpace",
    "Verdict",
]
