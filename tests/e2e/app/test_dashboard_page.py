from tests.support.market_kit import open_market
from tests.support.pages import click, field, words
from tests.support.services.loopback import HANG_UP


def test_watching_an_alert_and_an_outage(visit, tmp_path, tmp_path_factory, monkeypatch):
    with open_market(tmp_path, tmp_path_factory.getbasetemp(), monkeypatch) as market:
        app = visit(market.workspace, "dashboard")
        assert "Nothing is watched" in words(app)
        assert market.server.requests == []
        field(app.text_input, "Symbol or name").set_value("cez.pr")
        assert "ČEZ, a. s.: 1,000.00 CZK" in words(click(app, "Watch"))
        field(app.text_input, "Price or per cent").set_value("1100")
        assert "Above 1,100.00 CZK" in words(click(app, "Set alert"))
        market.cez.price = 1120
        assert "has gone above" in words(click(app, "Refresh"))
        market.server.outage = HANG_UP
        assert "No answer" in words(click(app, "Refresh"))
        assert "No quotes since" in app.error[0].value
        assert "0 words written" in words(visit(market.workspace, "dashboard?view=studio"))
