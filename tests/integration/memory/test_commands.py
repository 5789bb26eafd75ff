import json

import pytest
import typer
from typer.testing import CliRunner

from tests.support.memory_kit import filler, library_in
from ui.cli import memory

app = typer.Typer()
app.command()(memory.search)
app.command()(memory.embed)


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.setenv("INKREEL_HOME", str(tmp_path))
    yield from library_in(tmp_path, monkeypatch)


def run(*arguments, lines=None):
    return CliRunner().invoke(app, arguments, input=lines, catch_exceptions=False)


def test_every_line_of_queries_gets_one_line_of_results(library, monkeypatch):
    monkeypatch.setattr("ui.cli.common._READ_BYTES", 5)  # reads end inside lines and letters
    library.add("kniha", "Žluťoučký kůň.", "Šedá volavka.", language="cs")

    result = run("search", "-", "--limit", "1", "--json", lines="\ufeffkůň\r\n\n?\nšedá")

    found = [json.loads(line) for line in result.stdout.splitlines()]
    assert [[hit["chapter"] for hit in hits] for hits in found] == [[1], [], [], [2]]
    assert found[0][0].keys() >= {"book", "chapter", "kind", "text", "distance"}


@pytest.mark.parametrize("encoding", ["utf-16", "cp1250"])
def test_queries_may_come_from_a_file_saved_on_windows(library, encoding):
    library.add("kniha", "Žluťoučký kůň.", "Šedá volavka.", language="cs")
    lines = "žluťoučký kůň\r\nšedá volavka\r\n".encode(encoding)

    result = run("search", "-", "--limit", "1", "--json", lines=lines)

    assert [json.loads(line)[0]["chapter"] for line in result.stdout.splitlines()] == [1, 2]


def test_search_warns_of_a_gap_that_embed_then_fills(library):
    library.add_locked("tale", filler(1), "A heron stood in the shallows.")

    warned = run("search", "heron", "--json")
    assert json.loads(warned.stdout) == []
    assert "inkreel embed --book tale" in warned.stderr
    assert run("embed", "--dry-run").stdout.startswith("Would make")
    assert json.loads(run("embed", "--json").stdout)["entries"] == len(library.entries())
    assert run("embed").stdout == "Nothing is missing.\n"

    found = run("search", "heron", "--kind", "passage")
    assert found.stdout.startswith("tale, chapter 2 (passage, distance 0.")
    assert found.stderr == ""
