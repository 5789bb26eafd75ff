import json
from pathlib import Path

import pytest

from models.workspace import Workspace
from operations.books import importing
from operations.workflows.lock import freeze_chapters
from tests.support.stack import Stack
from tests.support.story import write_story


class Spy:
    def __init__(self, folder):
        self.folder = folder
        self.variables = {
            "PYTHONPATH": str(Path(__file__).with_name("spy")),
            "PAINTER_SPY": str(folder),
            "INKREEL_REUSE_DISTANCE": "0",
        }

    def painted(self):
        log = self.folder / "painted"
        return [json.loads(line) for line in log.read_text("utf-8").splitlines()]


@pytest.fixture
def spy(tmp_path):
    return Spy(tmp_path)


@pytest.fixture
def stack_with_book(tmp_path, spy):
    """Return a maker of stacks, not yet started, whose workspace has the book `low-tide` locked."""
    # A user's own modules of these names must not be taken for ours.
    (tmp_path / "tasks.py").write_text("raise SystemExit('the wrong tasks')", "utf-8")
    workspace = Workspace(tmp_path / "Ilka’s home")
    importing.import_manuscript(workspace, importing.read(write_story(tmp_path)), name="story.md")
    freeze_chapters(workspace, "low-tide", None)
    return lambda *arguments, **variables: Stack(
        workspace.home, *arguments, **spy.variables, **variables
    )
