"""The ledger's rows, and the commands that leave them."""

import json
import logging
import os
import shutil
import sys
from unittest.mock import Mock

import psutil
import pytest
from sqlalchemy import text

from inkreel.errors import NotAllowed, NotFound, ProviderError
from inkreel.settings import Settings
from models.workspace import Workspace
from operations.access import audit_log
from operations.access.audit_log import actor_of, read_audit_log, recorded
from operations.access.visitors import Visitor
from operations.books import books
from tests.support.stack import until
from tests.support.story import write_story
from ui.cli.main import main

KEY = "sk-0123456789abcdef"


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path / "home", Settings(openai_api_key=KEY))
    assert workspace.db
    return workspace


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Return a command's exit code and what it printed."""
    monkeypatch.setenv("INKREEL_HOME", str(tmp_path / "home"))
    for changed in ("handlers", "propagate", "level"):  # so that they are put back
        monkeypatch.setattr(log := logging.getLogger("inkreel"), changed, getattr(log, changed))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["inkreel", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, "".join(capsys.readouterr())

    return run


def test_each_ending_has_its_outcome_and_no_secret(workspace):
    for error in (NotFound("No book."), ProviderError(f"Bad {KEY}."), KeyError(KEY)):
        with pytest.raises(type(error)), recorded(workspace, "teo", "chat", "look"):
            raise error
    with recorded(workspace, "teo", "chat", "look", book="a-b", n=2, key=KEY, said="two words"):
        pass

    done, *others = read_audit_log(workspace)
    assert (done.outcome, done.details) == ("done", {"book": "a-b", "n": 2})
    assert [(row.outcome, row.error) for row in others] == [
        ("failed", "Unexpected KeyError."),
        ("failed", "Bad [secret]."),
        ("refused", "No book."),
    ]
    assert read_audit_log(workspace, troubles=True) == others
    assert read_audit_log(workspace, who="owner") == read_audit_log(workspace, face="app") == []


def test_long_work_shows_while_it_runs_and_as_interrupted_once_killed(tmp_path, monkeypatch):
    workspace = Workspace(tmp_path)
    monkeypatch.setattr(audit_log, "_SHOWN_AFTER_SECONDS", 0.01)
    with recorded(workspace, "owner", "cli", "up"):
        assert workspace.db  # made only now, as on a new machine
        assert until(lambda: read_audit_log(workspace), "its row")[0].outcome == "running"
        assert not read_audit_log(workspace, troubles=True)
        (gone := psutil.Popen([sys.executable, "-c", ""])).wait()
        with workspace.db.write() as session:
            session.execute(text(f"UPDATE ledger SET process_id = {gone.pid}"))
        assert read_audit_log(workspace, troubles=True)[0].outcome == "interrupted"
    assert [row.outcome for row in read_audit_log(workspace)] == ["done"]


def test_a_row_survives_the_database_being_replaced(workspace, tmp_path, monkeypatch):
    other = Workspace(tmp_path / "other")
    assert other.db
    with recorded(other, "owner", "cli", "earlier"):
        other.db.engine.dispose()
    monkeypatch.setattr(audit_log, "_SHOWN_AFTER_SECONDS", 0.01)
    with recorded(workspace, "owner", "cli", "restore"):
        until(lambda: read_audit_log(workspace), "its row")
        workspace.db.engine.dispose()
        shutil.move(other.db.path, workspace.db.path)
    assert [row.what for row in read_audit_log(workspace)] == ["restore", "earlier"]


def test_visitors_are_recorded_cannot_read_and_push_out_only_their_own(workspace, monkeypatch):
    monkeypatch.setattr(audit_log, "MAX_ROWS", 3)
    monkeypatch.setattr(audit_log, "_TRIM_EVERY", 4)
    visitor = Visitor(workspace, "session")
    for asker in [workspace, *[visitor] * 11]:
        with recorded(asker, actor_of(asker), "app", "ask"):
            pass
    assert [row.who for row in read_audit_log(workspace)] == ["visitor"] * 3 + ["owner"]
    with pytest.raises(NotAllowed):
        read_audit_log(visitor)


def test_commands_leave_rows_with_only_their_safe_arguments(run, tmp_path, monkeypatch):
    run("import", write_story(tmp_path), "--book", "tide", "--json")
    run("feedback", "tide", "--chapter", 2, "private words")
    assert run("cast", "tide", "Private Name")[0] == 1
    assert run("status", "tide", "--chapter", "private")[0] == 2
    run("book", "--help")
    monkeypatch.setattr(books, "list_books", Mock(side_effect=KeyboardInterrupt))
    assert run("book", "list", "--archived")[0] == 130

    code, printed = run("ledger", "--json")
    assert code == 0 and "private" not in printed.lower()
    assert [(r["what"], r["details"], r["outcome"]) for r in json.loads(printed)][::-1] == [
        ("import", {"book": "tide"}, "done"),
        ("feedback", {"book": "tide", "chapter": 2}, "done"),
        ("cast", {"book": "tide"}, "refused"),
        ("status", {}, "refused"),
        ("book list", {"archived": True}, "interrupted"),
    ]


def test_recording_makes_no_workspace(run, tmp_path):
    for arguments in (["--help"], ["lint", write_story(tmp_path)], ["ledger"], ["status"]):
        run(*arguments)
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize("trouble", ["newer", "damaged", "locked"])
def test_a_database_in_trouble_does_not_hide_a_result(run, workspace, tmp_path, trouble):
    lint = "lint", write_story(tmp_path), "--json"
    expected = run(*lint)
    with workspace.db.write() as session:
        if trouble == "locked":
            session.execute(text("DELETE FROM ledger"))
            assert run(*lint) == expected
            return
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    workspace.db.engine.dispose()
    if trouble == "damaged":
        workspace.db.path.write_bytes(os.urandom(5000))
    before = workspace.db.path.read_bytes()
    assert run(*lint) == expected
    assert workspace.db.path.read_bytes() == before
