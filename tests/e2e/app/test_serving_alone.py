"""What the app offers under `serve` works there."""

from datetime import timedelta

from deployments.stack.serve import _run_rounds
from inkreel.markets.alerts import parse_rule
from models.workspace import Workspace
from operations.markets.watchlist import set_alert
from operations.messaging.notifications import latest_notifications
from operations.runs import schedules
from tests.support.market_kit import open_market
from tests.support.pages import click, words


def test_its_rounds_check_the_alerts(tmp_path, tmp_path_factory, monkeypatch):
    with open_market(tmp_path, tmp_path_factory.getbasetemp(), monkeypatch) as market:
        workspace = market.workspace
        monkeypatch.setattr(schedules, "now", lambda: market.server.now)
        monkeypatch.setattr("deployments.stack.serve.now", lambda: market.server.now)
        market.watch("CEZ.PR")
        set_alert(workspace, "CEZ.PR", parse_rule("above", "1100"))
        market.cez.price = 1120
        for _ in range(2):
            market.server.now += timedelta(minutes=11)
            _run_rounds(workspace)
        (news,) = latest_notifications(workspace)
        assert "has gone above 1,100.00 CZK" in news.text


def test_the_health_check_runs_without_the_stack(visit, tmp_path, monkeypatch):
    monkeypatch.setenv("LOCAL_STUDIO", "false")
    app = click(visit(Workspace(tmp_path), "system"), "Refresh and optimise")
    assert "It encodes H.264 and AAC." in words(app)
