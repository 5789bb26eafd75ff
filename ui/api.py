"""The public Python interface: the operations that programs can rely on in every later release.

Of a class, that is its constructor and its fields. `docs/python.md` shows the use.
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
from inkreel.manuscripts.manuscript import Manuscript, ManuscriptChapter, Skipped
from inkreel.settings import Settings
from inkreel.studio.effects import Effect
from inkreel.studio.gates import Gate, Part
from models.tables import EntryKind, RunState
from models.workspace import Workspace
from operations.backups.backing_up import BackedUp, back_up
from operations.episodes.cuts import SceneCounts
from operations.episodes.gates import Redo, approve, reject
from operations.episodes.producing import Choices, produce_episode
from operations.episodes.shorts import Short, export_short
from operations.episodes.soundtrack import TakeSettings
from operations.episodes.status import Standing, episode_id_of, standing_of
from operations.episodes.steps import EpisodeStatus
from operations.exporting import Exported, export_epub
from operations.importing import Imported, import_manuscript
from operations.importing import read as read_manuscript
from operations.locking import lock_chapters
from operations.making import Made, make_episode
from operations.memory.facts import Fact, add_fact, delete_fact, list_facts, update_fact
from operations.memory.scope import Scope
from operations.memory.search import Answers, Hit, search
from operations.runs import wait_for_run
from operations.spoken_text import SpokenTexts, spoken_texts
from operations.style.linting import FileReport, lint_files
from operations.writing.commissioning import BookOrder, start_commission
from operations.writing.ordering import WritingOrder, start_rewriting, start_writing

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
