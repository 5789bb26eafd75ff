"""The ledger's rows for proposals and for the markets."""

import pytest
from typer.main import get_command

from inkreel.markets.alerts import parse_rule
from models.tables.columns import now
from operations.access.audit_log import read_audit_log
from operations.agent_tools.conversations import talk
from operations.agent_tools.rounds import run_scheduled_round
from operations.markets.watchlist import set_alert
from tests.support.market_kit import open_market
from tests.support.pages import click, field
from tests.support.services.loopback import HANG_UP
from tests.support.studio_kit import Studio
from ui.cli.audit import record_commands
from ui.cli.main import app as commands


@pytest.fixture
def market(tmp_path, tmp_path_factory, monkeypatch):
    with open_market(tmp_path, tmp_path_factory.getbasetemp(), monkeypatch) as market:
        yield market


def run(line):
    record_commands(group := get_command(commands))
    group.main(line.split(), standalone_mode=False)


def latest(workspace):
    row = read_audit_log(workspace)[0]
    return row.what, row.outcome, row.details_in_words


@pytest.mark.parametrize("face", ["app", "cli"])
def test_a_proposal_is_not_done_and_the_yes_names_the_act(visit, tmp_path, monkeypatch, face):
    (studio := Studio(tmp_path)).revise()
    monkeypatch.setenv("INKREEL_HOME", str(studio.workspace.home))
    run("briefing")
    talk(studio.workspace, "teo", "publish low-tide 2")
    what, outcome, details = latest(studio.workspace)
    assert (what, outcome) == ("publish", "proposed") and "book low-tide, chapter 2" in details
    assert not read_audit_log(studio.workspace, troubles=True)
    if face == "app":
        app = visit(studio.workspace, "teo")
        click(app, app.button(key="agree-0").label)
    else:
        run("agree teo")
    what, outcome, details = latest(studio.workspace)
    assert (what, outcome) == ("agree to publish", "done")
    assert all(said in details for said in ("agent teo", "book low-tide", "chapter 2"))


def test_rows_name_their_symbol(market, visit):
    workspace = market.workspace
    app = visit(workspace, "dashboard")
    field(app.text_input, "Symbol or name").set_value("cez.pr")
    click(app, "Watch")
    run("market alert CEZ above 1300")
    talk(workspace, "dash", "remove alert 1")
    set_alert(workspace, "CEZ", parse_rule("below", "900"))
    click(visit(workspace, "dashboard"), "Remove")
    run("market unwatch CEZ")
    rows = read_audit_log(workspace)
    assert [row.details["symbol"] for row in rows] == ["CEZ.PR"] * 5
    assert rows[3].details_in_words == "symbol CEZ.PR, kind above, threshold 1300.0"


def test_a_refresh_that_gets_no_quotes_has_failed(market, visit):
    workspace = market.workspace
    market.watch("CEZ.PR")
    run("market quotes --refresh")
    market.server.outage = HANG_UP
    run("market quotes --refresh")
    click(visit(workspace, "dashboard"), "Refresh")
    run_scheduled_round(workspace, "dash", now())
    talk(workspace, "dash", "How are the markets?")
    *failed, first = read_audit_log(workspace)
    assert first.outcome == "done"
    assert [(row.face, row.outcome, row.error[:20]) for row in failed] == [
        (face, "failed", "No quote for CEZ.PR.") for face in ("chat", "schedule", "app", "cli")
    ]
