"""The public Python interface: the operations that programs can rely on in every later release.

Of a class, that is its constructor and its fields. `docs/reference/python.md` shows the use.
"""

from deployments.runners import runner_for
from inkreel.errors import (
    Busy,
    CapReached,
    Conflict,
    CostNotAccepted,
    DiskFull,
    InkreelError,
    InvalidInput,
    ManuscriptError,
    NotAllowed,
    NotFound,
    ProviderError,
    QuotaSpent,
    RenderError,
)
from inkreel.gates import Gate, Part
from inkreel.manuscripts.manuscript import Manuscript, ManuscriptChapter, Skipped
from inkreel.settings import Settings
from inkreel.video.effects import Effect
from models.tables import EntryKind, RunState
from models.workspace import Workspace
from operations.books.importing import Imported, import_manuscript
from operations.books.importing import read as read_manuscript
from operations.data.backup.create import BackedUp, back_up
from operations.editions.epub import Exported, export_epub
from operations.editions.shorts import Short, export_short
from operations.episodes.gates import Redo, approve, reject
from operations.episodes.pipeline import EpisodeStatus
from operations.episodes.produce import Choices, produce_episode
from operations.episodes.segment import SceneCounts
from operations.episodes.soundtrack import TakeSettings
from operations.episodes.status import Standing, episode_id_of, standing_of
from operations.lint.files import FileReport, lint_files
from operations.memory.facts import Fact, add_fact, delete_fact, list_facts, update_fact
from operations.memory.scope import Scope
from operations.memory.search import Answers, Hit, search
from operations.narration.pronunciations import SpokenTexts, spoken_texts
from operations.runs.queue import wait_for_run
from operations.workflows.lock import lock_chapters
from operations.workflows.make import Made, make_episode
from operations.writing.commissions import BookOrder, start_commission
from operations.writing.draft_requests import WritingOrder, start_rewriting, start_writing

__all__ = [
    "Answers",
    "BackedUp",
    "BookOrder",
    "Busy",
    "CapReached",
    "Choices",
    "Conflict",
    "CostNotAccepted",
    "DiskFull",
    "Effect",
    "EntryKind",
    "EpisodeStatus",
    "Exported",
    "Fact",
    "FileReport",
    "Gate",
    "Hit",
    "Imported",
    "InkreelError",
    "InvalidInput",
    "Made",
    "Manuscript",
    "ManuscriptChapter",
    "ManuscriptError",
    "NotAllowed",
    "NotFound",
    "Part",
    "ProviderError",
    "QuotaSpent",
    "Redo",
    "RenderError",
    "RunState",
    "SceneCounts",
    "Scope",
    "Settings",
    "Short",
    "Skipped",
    "SpokenTexts",
    "Standing",
    "TakeSettings",
    "Workspace",
    "WritingOrder",
    "add_fact",
    "approve",
    "back_up",
    "delete_fact",
    "episode_id_of",
    "export_epub",
    "export_short",
    "import_manuscript",
    "lint_files",
    "list_facts",
    "lock_chapters",
    "make_episode",
    "produce_episode",
    "read_manuscript",
    "reject",
    "runner_for",
    "search",
    "spoken_texts",
    "standing_of",
    "start_commission",
    "start_rewriting",
    "start_writing",
    "update_fact",
    "wait_for_run",
]
