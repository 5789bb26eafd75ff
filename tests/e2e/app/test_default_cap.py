"""The cap that holds until the author sets their own, and what each face says of it."""

import pytest
from typer.testing import CliRunner

from inkreel.errors import CapReached
from inkreel.providers.context import Call
from inkreel.providers.protocols import Usage
from models.workspace import Workspace
from operations.providers.estimates import estimate_of
from operations.providers.metering import Purpose, metered
from operations.workflows.doctor import run_checks
from tests.support.pages import click, field, words
from ui.cli.main import app as commands

PRICES = '[prices]\n"dear" = { input = 1_000_000, output = 0 }\n'  # a dollar a token
DEFAULT = "Priced calls stop at the default monthly spending cap of $25.00."


@pytest.fixture
def configured(tmp_path, monkeypatch):
    monkeypatch.setenv("INKREEL_HOME", str(tmp_path))
    (tmp_path / "models.toml").write_text(PRICES, "utf-8")

    def configured(line=""):
        (tmp_path / ".env").write_text(line, "utf-8")
        return Workspace()

    return configured


def spend(workspace, dollars, model="dear"):
    call = Call("gemini", model, Usage(dollars))
    with metered(workspace, Purpose("write"), call):
        call.usage = call.max_usage


@pytest.mark.parametrize("line", ["", "INKREEL_MONTHLY_CAP=''"])
def test_priced_calls_stop_at_25_dollars_and_unpriced_ones_pass(configured, line):
    spend(workspace := configured(line), 25)
    with pytest.raises(CapReached, match=r"default monthly spending cap of \$25.00 stopped"):
        spend(workspace, 1)
    spend(workspace, 1, "unpriced")
    shown = CliRunner().invoke(commands, "spending").output
    assert "this month $25.00 and 1 call of unknown price" in shown


@pytest.mark.parametrize("line", ["INKREEL_MONTHLY_CAP=25", "INKREEL_DAILY_CAP=5"])
def test_a_cap_of_the_authors_own_refuses_an_unpriced_model(configured, line):
    with pytest.raises(CapReached, match="price of unpriced is unknown"):
        spend(configured(line), 1, "unpriced")


def test_none_lifts_the_cap(configured):
    spend(workspace := configured("INKREEL_MONTHLY_CAP=None"), 500)
    spend(workspace, 1, "unpriced")
    assert "There is no spending cap." in CliRunner().invoke(commands, "spending").output


def test_an_estimate_says_what_the_cap_will_do(configured):
    def said(workspace, model, tokens):
        usage = Usage(tokens)
        return estimate_of(workspace, "embedding", "embedder", f"gemini:{model}", usage).sentence

    spend(workspace := configured(), 20)
    assert "cap" not in said(workspace, "dear", 5)
    assert "cap of $25.00 will stop the work: $5.00 is left." in said(workspace, "dear", 6)
    assert "does not count such calls" in said(workspace, "unpriced", 1)
    assert "refuses such calls" in said(configured("INKREEL_DAILY_CAP=90"), "unpriced", 1)


def test_every_face_names_the_default_and_the_app_sets_another(configured, visit):
    workspace = configured()
    assert DEFAULT in run_checks(workspace).checks[-1].detail
    assert DEFAULT in CliRunner().invoke(commands, "spending").output
    app = visit(workspace, "system?view=spending")
    assert DEFAULT in words(app)
    field(app.text_input, "Monthly cap").set_value("40")
    assert "stop at the monthly spending cap of $40.00" in words(click(app, "Set cap"))
    field(app.text_input, "Monthly cap").set_value("none")
    assert "There is no spending cap." in words(click(app, "Set cap"))
    assert Workspace().settings.monthly_cap is None
