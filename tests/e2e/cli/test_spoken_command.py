"""`inkreel spoken`, and the operation behind it."""

import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from inkreel.errors import InvalidInput, NotFound
from operations.episodes.pronunciations import set_pronunciation
from operations.episodes.script import lines_of
from operations.narration.pronunciations import spoken_texts
from tests.support.story import MANUSCRIPT
from tests.support.studio_kit import Studio
from ui.cli.main import app


@pytest.fixture(autouse=True)
def _new_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("INKREEL_HOME", str(tmp_path / "home"))


def spoken(*arguments, **options):
    ended = CliRunner().invoke(app, ["spoken", *arguments], catch_exceptions=False, **options)
    assert ended.exit_code == 0, ended.stderr
    return ended.stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_each_line_of_the_input_has_its_result(encoding, newline):
    content = newline.join(["Měl 5 koní.", "", "Ano\u2028ne", "***", ""]).encode(encoding)
    said = ["Měl pět koní.", "", "Ano. ne.", ""]
    assert json.loads(spoken("-", "--language", "cs", "--json", input=content)) == said
    assert spoken("-", "--language", "cs", input=content).splitlines() == said


def test_no_input_has_no_results():
    assert json.loads(spoken("-", "--json", input=b"")) == []


@pytest.mark.parametrize(
    ("text", "said"),
    [("-5 degrees", "minus five degrees."), ("-- Go home.", "Go home."), ("--and so", "and so.")],
)
def test_a_text_may_begin_with_a_dash(text, said):
    assert spoken(text, "--language", "en") == f"{said}\n"


def test_the_language_is_the_texts_or_else_the_authors_usual_one(monkeypatch):
    assert spoken("Měl 5 koní.") == "Měl pět koní.\n"
    assert spoken("5") == "five.\n"
    monkeypatch.setenv("INKREEL_LANGUAGES", "cs,en")
    assert spoken("5") == "pět.\n"
    assert "five" in spoken("She said that he was there with the 5 of them.")


def test_an_unknown_language_or_book_is_refused():
    for name in ("klingon!", "xx", ""):
        with pytest.raises(InvalidInput, match=f"'{name}' is no language code"):
            spoken("5", "--language", name)
    with pytest.raises(NotFound):
        spoken("5", "--book", "nothing")


def test_it_is_what_narration_gives_piper(tmp_path):
    paragraph = "Ilka paid Dr. Holt $5 at 3:45. “Is it 2 * 3?” She had 12 left"
    studio = Studio(tmp_path / "studio")
    studio.revise(MANUSCRIPT.replace("Fog lay on the marsh all morning.", paragraph))
    set_pronunciation(studio.workspace, "low-tide", "Ilka", "Eelka")
    studio.produce(chapter=2, yes=False)
    state = studio.state()
    given = [line.utterance.text for s in state.scenes for line in lines_of(state, s.scene)]
    (shown,) = spoken_texts(studio.workspace, [paragraph], book="low-tide").texts
    assert shown.startswith("Eelka paid") and f" {shown} " in " ".join(given)


def test_it_imports_neither_prefect_nor_a_voice():
    command = [sys.executable, "-X", "importtime", "-c", "from ui.cli.main import main; main()"]
    ended = subprocess.run([*command, "spoken", "5"], capture_output=True, encoding="utf-8")
    imported = {line.rpartition("|")[2].strip() for line in ended.stderr.splitlines()}
    assert ended.stdout == "five.\n" and not imported & {"prefect", "piper", "onnxruntime"}
