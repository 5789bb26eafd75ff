"""Every table, so that importing one registers all."""

from models.tables import (
    audit_log,
    markets,
    narration,
    sync,
    youtube,  # noqa: F401
)
from models.tables.books import Book, BookState, Chapter, ChapterVersion, Series
from models.tables.canon import (
    ChapterCheck,
    Claim,
    ClaimStatus,
    Entity,
    EntityKind,
    EntityVector,
    Finding,
    FindingKind,
    FindingState,
    Relation,
    Universe,
)
from models.tables.documents import Document, Section, SectionEdit
from models.tables.episodes import (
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
from models.tables.memory import EntryKind, MemoryEntry, VectorSpace
from models.tables.publishing import LimitedAttempt, Publication, ReadCount, SignIn, VisitorQuestion
from models.tables.runs import Run, RunKind, RunState
from models.tables.schedules import Notification, Round
from models.tables.spending import CallState, Charge
from models.tables.wiki import EntrySource, WikiEntry, WikiPage
from models.tables.writing import (
    Appraisal,
    ChapterAnalysis,
    ChapterPlan,
    Commission,
    CraftNote,
    Feedback,
    Message,
    Secret,
    SecretKind,
)

__all__ = [
    "Appraisal",
    "Book",
    "BookState",
    "CallState",
    "Chapter",
    "ChapterAnalysis",
    "ChapterCheck",
    "ChapterPlan",
    "ChapterVersion",
    "Charge",
    "Claim",
    "ClaimStatus",
    "Commission",
    "CraftNote",
    "Decision",
    "Document",
    "Entity",
    "EntityKind",
    "EntityVector",
    "EntryKind",
    "EntrySource",
    "Episode",
    "Feedback",
    "Finding",
    "FindingKind",
    "FindingState",
    "Gate",
    "LimitedAttempt",
    "MemoryEntry",
    "Message",
    "Notification",
    "Picture",
    "Publication",
    "ReadCount",
    "Recording",
    "Relation",
    "Round",
    "Run",
    "RunKind",
    "RunState",
    "Scene",
    "Secret",
    "SecretKind",
    "Section",
    "SectionEdit",
    "Series",
    "SignIn",
    "SoundtrackTake",
    "StudioProject",
    "Universe",
    "VectorSpace",
    "Verdict",
    "VisitorQuestion",
    "WikiEntry",
    "WikiPage",
    "audit_log",
    "markets",
    "narration",
    "sync",
]
