"""A message that one process stores is worded later by whichever interface shows it."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from inkreel.remedies import Remedy, join_message
from models.tables import Notification, Run, RunKind, RunState
from models.workspace import Workspace
from operations.runs.queue import get_run
from ui.app.components.remedies import for_the_app
from ui.mcp.server import build_server

MESSAGE = join_message("No quota.", Remedy.USE_NEW_MODEL())
IN_THE_APP = "No quota. An episode that has begun takes it with “Use today's providers”."


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """A workspace with one failed run and one notification."""
    monkeypatch.setenv("INKREEL_HOME", str(tmp_path))
    workspace = Workspace(tmp_path)
    messages = {"error": MESSAGE, "warnings": ["Plain.", MESSAGE], "notes": [MESSAGE]}
    with workspace.db.write() as session:
        session.add(Run(kind=RunKind.CHECKUP, state=RunState.FAILED, **messages))
        session.add(Notification(agent="teo", key="k", text=MESSAGE))
    return workspace


def test_the_app_words_a_stored_run_and_notification(workspace):
    run = get_run(workspace, 1)
    with workspace.db.read() as session:
        notification = session.get(Notification, 1)
    for stored in (run.error, run.warnings[1], run.notes[0], notification.text):
        assert stored == "No quota. An episode that has begun takes it with --new-providers."
        assert for_the_app(stored) == IN_THE_APP


def test_an_assistant_is_told_its_own_argument(workspace):
    run = asyncio.run(build_server().call_tool("get_run", {"run_id": 1})).structured_content
    worded = "No quota. An episode that has begun takes it with `new_providers`."
    assert (run["error"], run["warnings"], run["notes"]) == (worded, ["Plain.", worded], [worded])


def test_a_row_of_plain_text_still_shows(workspace):
    with closing(sqlite3.connect(workspace.db.engine.url.database)) as database, database:
        database.execute("""UPDATE run SET error = 'Give --again.', warnings = '["Old."]'""")
    run = get_run(workspace, 1)
    assert (for_the_app(run.error), run.warnings) == ("Give --again.", ["Old."])
