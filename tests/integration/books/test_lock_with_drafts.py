"""No interface locks a chapter past its unsaved typing without asking."""

import json

import pytest
from typer.testing import CliRunner

from operations.agent_tools.conversations import consequences, tools_for
from operations.books.chapters import list_chapters
from tests.support.mcp_kit import connected
from tests.support.pages import as_if_up
from tests.support.studio_kit import Studio
from ui.cli import common
from ui.cli.main import app
from ui.mcp.server import build_server

SAID = "Chapter 2 has typing that is not saved"


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("INKREEL_HOME", str(tmp_path / "home"))
    (studio := Studio(tmp_path / "home")).revise(lock=False)
    draft = {"version": 1, "title": "The Marsh", "text": "Not saved."}
    (studio.workspace.folder("drafts") / "chapter-2.json").write_text(json.dumps(draft))
    return studio.workspace


def locked(workspace):
    return [
        c.chapter.number for c in list_chapters(workspace, "low-tide") if c.standing == "locked"
    ]


def test_the_command_refuses_without_a_terminal_and_asks_at_one(workspace, monkeypatch):
    refused = CliRunner().invoke(app, ["lock", "low-tide", "--all"])
    assert refused.exit_code == 1 and SAID in refused.output + str(refused.exception)

    monkeypatch.setattr(common, "has_terminal", lambda: True)
    declined = CliRunner().invoke(app, ["lock", "low-tide", "--chapter", "2"], input="n\n")
    assert "Lock the saved text?" in declined.output
    assert locked(workspace) == []


def test_the_tool_refuses_until_it_is_told_to_leave_the_typing_out(workspace):
    as_if_up(workspace)
    with connected(build_server()) as ask:
        assert SAID in ask.refusal("lock", book="low-tide", chapter=2)
        ask("lock", book="low-tide", chapter=1)
        assert locked(workspace) == [1]
        ask("lock", book="low-tide", chapter=2, leave_typing_out=True)
    assert locked(workspace) == [1, 2]


def test_teos_proposal_says_so_first(workspace):
    proposal = tools_for(workspace, "teo").lock("low-tide", "2")
    assert SAID in consequences(workspace, "teo", proposal)[0]
