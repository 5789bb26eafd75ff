"""Every way of importing shows what was left out."""

import json

import pytest
from typer.testing import CliRunner

from inkreel.errors import Conflict
from models.workspace import Workspace
from operations.books import importing
from operations.books.books import list_books
from operations.workflows import make
from tests.support.mcp_kit import connected
from tests.support.pages import click, drawn
from ui.cli.main import app
from ui.mcp.server import build_server

MANUSCRIPT = """\
# Low Tide

Copyright © 2026 Holt & Sons. All rights reserved.

## The Ferry

The ferry left at dawn.

## The Marsh

Fog lay on the marsh.
"""


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("INKREEL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("INKREEL_FRAME_SIZE", "128x72")
    (path := tmp_path / "tide.md").write_text(MANUSCRIPT, "utf-8")
    return path


@pytest.fixture
def line(file):
    (said,) = importing.describe_skipped(importing.read(file).skipped)
    assert said.startswith("Left out: ") and "words): “Copyright © 2026 Holt & Sons" in said
    return said


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_make_says_it_as_import_does_before_the_work(file, line, monkeypatch):
    def refuse(*arguments):
        raise Conflict("The work was begun.")

    monkeypatch.setattr(make, "lock_chapters", refuse)
    assert line in run("import", file, "--dry-run").stdout.splitlines()
    stopped = run("make", file, "--out", file.parent / "out")
    assert isinstance(stopped.exception, Conflict) and stopped.stdout == f"{line}\n"


def test_makes_json_has_it(file, line):
    made = run("make", file, "--out", file.parent / "out", "--json")
    imported = run("import", file, "--dry-run", "--json")
    assert json.loads(made.stdout)["skipped"] == json.loads(imported.stdout)["skipped"] != []
    assert line in made.stderr


def test_an_assistant_is_given_it(file):
    printed = json.loads(run("import", file, "--dry-run", "--json").stdout)
    with connected(build_server()) as ask:
        assert "full path" in ask.refusal("import_manuscript", file=file.name)
        assert "gone.md" in ask.refusal("import_manuscript", file=str(file.with_name("gone.md")))
        foreseen = ask("import_manuscript", file=str(file), dry_run=True)
        assert not list_books(Workspace())
        stored = ask("import_manuscript", file=str(file))
    assert foreseen["skipped"] == stored["skipped"] == printed["skipped"] != []
    assert [shelved.chapters for shelved in list_books(Workspace())] == [2]


def test_an_assistant_cannot_import_keys_or_the_workspace(file):
    home = Workspace().home
    home.mkdir(exist_ok=True)
    private = [file.with_name(".env"), file.with_name("token.json"), home / "plan.md"]
    for path in private:
        path.write_text("The key is under the mat.", encoding="utf-8")
    with connected(build_server()) as ask:
        for path in [*private, home, home.parent]:
            refusal = ask.refusal("import_manuscript", file=str(path), dry_run=True)
            assert "apart from the workspace" in refusal


def test_the_app_shows_it_as_text_above_the_chapters(visit, file, line):
    page = visit(Workspace(), "import")
    page.file_uploader[0].upload(file.name, file.read_bytes())
    shown = " ".join(html.value for html in click(drawn(page), "Show the chapters").html)
    assert shown.index(line.replace("&", "&amp;")) < shown.index("The ferry left")
