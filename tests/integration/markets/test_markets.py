import json
from datetime import date, timedelta

import pytest
from typer.testing import CliRunner

from agents.base import Emotion
from agents.dash import Dash
from inkreel.errors import Conflict, InvalidInput, NotFound, ProviderError
from inkreel.markets.alerts import parse_rule
from operations.markets.queries import price_history, read_board
from operations.markets.watchlist import set_alert, unwatch, watch
from tests.support.market_kit import open_market
from tests.support.services.loopback import HANG_UP, Response
from tests.support.services.quote_server import CRUMB, Share
from ui.cli.main import app


@pytest.fixture
def market(tmp_path, tmp_path_factory, monkeypatch):
    with open_market(tmp_path, tmp_path_factory.getbasetemp(), monkeypatch) as market:
        yield market


def alert(market, kind, threshold):
    return set_alert(market.workspace, "CEZ", parse_rule(kind, threshold))[0]


def test_an_empty_watchlist_calls_nobody(market):
    assert market.round() == []
    assert "empty" in market.say("How are the markets?").message
    assert market.server.requests == []


def test_watching_stores_the_quote_and_its_history(market):
    market.cez.price, market.cez.closes = 1020, {date(2026, 3, 9): 1200}
    quote = watch(market.workspace, " čez.pr ")
    assert (quote.symbol, quote.currency, quote.change) == ("CEZ.PR", "CZK", -15)
    assert len(price_history(market.workspace, "CEZ.PR", 3000).closes) > 1200
    market.round(1030)
    history = price_history(market.workspace, "cez", 1)
    assert list(history.closes.values()) == [1200, 1030]
    assert list(history.ticks.values()) == [1020, 1030]
    with pytest.raises(Conflict, match="already"):
        watch(market.workspace, "CEZ.PR")


def test_an_unknown_symbol_is_told_from_a_dead_source(market):
    market.server.shares["GONE"] = Share("Gone", None)
    with pytest.raises(NotFound, match=r"Try CEZ\.PR"):
        watch(market.workspace, "CEZ")
    with pytest.raises(NotFound, match="no prices for GONE"):
        watch(market.workspace, "GONE")
    with pytest.raises(InvalidInput, match="not a symbol"):
        watch(market.workspace, "two words")
    market.server.shares["NEW.PR"] = Share("New", 5)
    for outage in (HANG_UP, Response(b"<html>Busy</html>", 503), Response({"chart": {}})):
        market.server.outage = outage
        with pytest.raises(ProviderError) as raised:
            watch(market.workspace, "NEW.PR")
        assert CRUMB not in str(raised.value)
    assert market.standings() == []
    market.server.outage = None
    assert watch(market.workspace, "NEW.PR").price == 5


def test_a_level_fires_once_for_one_crossing(market):
    market.watch("CEZ.PR")
    alert(market, "above", "1 100,0")
    assert not alert(market, "above", "990").is_armed
    news = [market.round(price) for price in (1099, 1100, 1150, 1098, 1101, 1090, 1105)]
    assert list(map(len, news)) == [0, 1, 0, 0, 0, 0, 1]
    assert "above 1,100.00 CZK: 1,100.00 CZK at 2026-03-10 10:20" in news[1][0]


def test_a_move_fires_once_a_day_each_way(market):
    market.watch("CEZ.PR")
    alert(market, "move", "3%")
    assert [len(market.round(p)) for p in (1029, 1030, 1010, 1050, 960, 1040)] == [0, 1, 0, 0, 1, 0]
    assert market.round(hours=21) == []  # before the next opening
    assert "+4.00%" in market.round(hours=2)[0]


def test_an_alert_outlives_a_crash_before_it_is_filed(market):
    market.watch("CEZ.PR")
    alert(market, "below", "900")
    market.cez.price, market.server.now = 890, market.server.now + timedelta(minutes=10)
    assert Dash(None).observe(market.dash_tools.observations())
    assert "890.00 CZK" in market.round(950)[0]
    assert market.round() == []
    assert read_board(market.workspace).unfiled == []


def test_a_split_is_no_crash(market):
    market.watch("CEZ.PR")
    alert(market, "below", "900")
    market.cez.earlier, market.cez.splits = 100, {date(2026, 3, 11): 10}
    (news,) = market.round(100, days=1)
    assert "split 10 for 1" in news
    assert market.round() == []
    assert set(price_history(market.workspace, "CEZ", 900).closes.values()) == {100}
    assert "below 90.00" in market.round(89)[0]


def test_a_weekend_is_closed_not_stale_and_is_asked_hourly(market):
    market.watch("CEZ.PR")
    market.round(days=4)
    market.server.asked()
    rounds = [(market.round(), market.server.asked()) for _ in range(6)]
    assert rounds == [*[([], set())] * 5, ([], {"CEZ.PR"})]
    market.server.now += timedelta(days=1)
    assert market.standings() == ["closed"]
    market.server.now += timedelta(days=1)
    assert market.standings() == ["stale"]
    assert (market.round(), market.standings()) == ([], ["live"])


def test_a_frozen_quote_is_stale_and_news_after_a_week(market):
    market.watch("CEZ.PR")
    market.cez.halted_at = market.server.now
    assert (market.round(hours=2), market.standings()) == ([], ["stale"])
    assert market.say("well?").emotion is Emotion.CONCERNED
    assert "no new price since 2026-03-10 10:00" in market.round(days=7)[0]
    assert market.round() == []


def test_a_dead_source_is_one_piece_of_news(market):
    market.watch("CEZ.PR", "A.PR", "B.PR", "C.PR", "D.PR")
    market.server.outage = HANG_UP
    assert market.round() == []
    assert len(market.server.asked()) == 3
    assert set(market.standings()) == {"unanswered"}
    assert "No quotes since 2026-03-10 10:10" in market.round()[0]
    assert market.round() == market.round() == []
    market.server.outage = None
    assert market.round() == ["Quotes are coming in again."]
    assert set(market.standings()) == {"live"}
    market.server.outage = HANG_UP
    assert market.round() == market.round() == []  # it only flaps


def test_a_rate_limit_is_waited_out(market):
    market.watch("CEZ.PR", "A.PR")
    market.server.outage = Response(b"Too Many Requests", 429)
    calls = [(market.round(), len(market.server.asked()))[1] for _ in range(7)]
    assert calls == [1, 0, 1, 0, 0, 1, 0]
    for symbol in ("CEZ.PR", "A.PR"):
        unwatch(market.workspace, symbol)
    assert read_board(market.workspace).outage is None


def test_broken_and_delisted_symbols_do_not_stop_the_others(market):
    market.watch("A.PR", "B.PR", "C.PR", "CEZ.PR")
    shares = market.server.shares
    shares["A.PR"].is_broken = shares["B.PR"].is_broken = True
    del shares["C.PR"]
    (news,) = [*market.round(), *market.round(), *market.round(1010)]
    assert "C.PR" in news
    assert market.standings() == ["unanswered", "unanswered", "delisted", "live"]
    board = read_board(market.workspace)
    assert (board.outage, board.lines[-1].quote.price) == (None, 1010)


def test_dash_takes_orders_without_a_model(market):
    assert "1\u00a0000,00 CZK" in market.say("Sleduj ČEZ.PR").message
    assert "nad 1\u00a0100,50 CZK" in market.say("hlídej ČEZ nad 1 100,5").message
    assert "obchoduje se" in market.say("jak je na tom trh?").message
    assert "Alert 1: above 1,100.50 CZK" in market.say("How is ČEZ?").message
    assert market.say("alert CEZ below 1,200").emotion is Emotion.CONFUSED
    assert "removed" in market.say("remove alert 1").message
    assert "útrata $0.00" in market.say("Jaká je útrata?").message
    dash = Dash(None, tools=market.dash_tools.tools())
    assert "last 1,000.00 CZK on 2026-03-10" in dash.use("history", symbol="CEZ")
    market.server.outage = HANG_UP
    assert "cannot be reached" in market.say("watch AAPL").message
    (action,) = market.say("drop cez").actions
    assert market.standings() == ["live"]
    market.dash_tools.carry_out(action)
    assert market.standings() == []


def test_the_commands(market):
    def run(command):
        result = CliRunner().invoke(app, [*command.split(), "--json"], catch_exceptions=False)
        return json.loads(result.stdout)

    assert run("market find cez")[0]["symbol"] == run("market watch cez.pr")["symbol"]
    number = run("market alert CEZ move 2")["id"]
    market.cez.price = 1025
    (quote,) = run("market quotes --refresh")["quotes"]
    assert (quote["change"], quote["standing"]) == (2.5, "live")
    assert quote["alerts"][0]["fired_at"]
    assert run("market history CEZ --days 1")[-1] == {"day": "2026-03-10", "price": 1025}
    assert run(f"market unalert {number}") == {"id": number}
    assert run("market unwatch CEZ") == {"symbol": "CEZ.PR"}
    assert len(run("dashboard --days 3")) == 3


@pytest.mark.parametrize("threshold", ["", "nan", "inf", "-3", "0", "1,200", "5%", "much"])
def test_a_level_that_is_unclear_is_refused(threshold):
    with pytest.raises(InvalidInput):
        parse_rule("above", threshold)
