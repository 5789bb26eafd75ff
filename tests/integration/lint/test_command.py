import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from inkreel.errors import ManuscriptError
from ui.cli.main import app

ROOT = Path(__file__).parents[3]
PASSAGES = ROOT / "tests" / "unit" / "lint" / "passages"


@pytest.fixture(autouse=True)
def _in_a_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("INKREEL_HOME", str(tmp_path / "home"))


def run(*arguments):
    return CliRunner().invoke(app, ["lint", *map(str, arguments)], catch_exceptions=False)


def test_each_file_gets_a_verdict_in_its_own_language(tmp_path):
    files = [PASSAGES / "good-en-thriller.md", PASSAGES / "stale-cs.md"]

    result = run(*files, "--json")

    good, stale = json.loads(result.stdout)
    assert (good["file"], good["language"], good["passed"]) == (str(files[0]), "en", True)
    assert (stale["language"], stale["passed"]) == ("cs", False)
    assert stale["score"] > good["score"]
    assert (result.exit_code, run(files[0]).exit_code) == (3, 0)
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1252"])
def test_positions_are_those_of_the_file_as_it_was_wrapped(tmp_path, encoding):
    path = tmp_path / "book.txt"
    text = (
        "Chapter 1\n\nThe café on the corner was shut, and the baker had gone to\n"
        "his sister for the week.\n\nChapter 2\n\n"
        "The loaf that he had left on the _very_ top shelf was a\ntestament to his haste.\n"
    )
    path.write_text(text, encoding, newline="\r\n")

    (finding,) = json.loads(run(path, "--json").stdout)[0]["findings"]

    assert (finding["chapter"], finding["line"], finding["column"]) == (2, 8, 55)
    assert text[finding["start"] : finding["end"]] == "a\ntestament to"
    assert f"{path}:8:55: stock-phrase: a testament to" in run(path).stdout


def test_a_docx_is_placed_by_chapter_and_paragraph(tmp_path):
    path = tmp_path / "draft.docx"
    body = "".join(
        f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"
        for text in ("The shop was shut.", "It was a testament to his haste.")
    )
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>',
        )

    assert "chapter 1, paragraph 2: stock-phrase: a testament to" in run(path).stdout


def test_one_failed_chapter_fails_the_file(tmp_path):
    path = tmp_path / "book.md"
    good, stale = ((PASSAGES / n).read_text("utf-8") for n in ("good-en-fantasy.md", "stale-en.md"))
    path.write_text(f"# Chapter 1\n\n{good}\n# Chapter 2\n\n{stale}", "utf-8")

    (report,) = json.loads(run(path, "--json").stdout)

    assert [chapter["passed"] for chapter in report["chapters"]] == [True, False]
    assert not report["passed"]
    assert report["failures"][0].startswith("Chapter 2: ")


def test_another_language_is_told_what_was_checked_and_takes_own_phrases(tmp_path):
    own = tmp_path / "home" / "media" / "arthur" / "style" / "de" / "own_phrases.txt"
    own.parent.mkdir(parents=True)
    own.write_text("tiefe Stille", "utf-8")
    path = tmp_path / "text.md"
    path.write_text("Er saß in der tiefen Stille.", "utf-8")

    result = run(path, "--language", "de")

    assert "no rules for German" in result.stderr
    assert "stock-phrase: tiefen Stille" in result.stdout


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ManuscriptError, match=r"gone\.md"):
        run(PASSAGES / "stale-en.md", tmp_path / "gone.md")


def test_the_command_does_not_import_prefect():
    command = [sys.executable, "-X", "importtime", "-c", "from ui.cli.main import main; main()"]

    done = subprocess.run(
        [*command, "lint", PASSAGES / "good-en-present.md"], cwd=ROOT, capture_output=True
    )

    assert done.returncode == 0
    assert b"operations.lint.files" in done.stderr
    assert b" prefect" not in done.stderr
