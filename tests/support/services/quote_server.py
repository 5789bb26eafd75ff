"""Yahoo Finance's chart and search services, as yfinance calls them, with a clock of their own."""

from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from tests.support.services.loopback import Loopback, Response

PRAGUE = ZoneInfo("Europe/Prague")
CRUMB = "crumb-of-this-visit"
_CHART = "/v8/finance/chart/"
_RANGES = {"1d": 1, "5d": 7, "1mo": 31, "1y": 366, "5y": 1827}


@dataclass
class Share:
    name: str
    price: float | None
    """None for a dead listing, which Yahoo still describes."""
    earlier: float = 1000
    """Every earlier day's close, but for those in `closes`."""
    currency: str = "CZK"
    halted_at: datetime | None = None
    closes: dict[date, float] = field(default_factory=dict)
    splits: dict[date, int] = field(default_factory=dict)
    is_broken: bool = False


class QuoteServer(Loopback):
    def __init__(self, now):
        super().__init__()
        self.now, self.shares, self.outage = now, {}, None

    def asked(self):
        """Return the symbols asked for since the last call."""
        paths, self.requests = [request.path for request in self.requests], []
        return {unquote(path.removeprefix(_CHART)) for path in paths if path.startswith(_CHART)}

    def answer(self, request):
        if self.outage:
            return self.outage
        if request.path == "/v1/test/getcrumb":
            return Response(CRUMB.encode())
        if request.path == "/v1/finance/search":
            return Response({"quotes": self._search(request.query["q"].lower())})
        if request.path == "/v7/finance/quote":
            return Response({"quoteResponse": {"result": [], "error": None}})
        if not request.path.startswith(_CHART):
            return Response(b"<html></html>", 404)
        symbol = unquote(request.path.removeprefix(_CHART))
        if not (share := self.shares.get(symbol)):
            return _error(404, "Not Found", "No data found, symbol may be delisted")
        if share.is_broken:
            return _error(500, "Internal Server Error", "Something went wrong")
        if request.query["interval"] != "1d" or request.query["range"] not in _RANGES:
            return _error(422, "Unprocessable Entity", "Invalid input")
        chart = self._chart(symbol, share, _RANGES[request.query["range"]])
        return Response({"chart": {"result": [chart], "error": None}})

    def _search(self, words):
        return [
            {"symbol": symbol, "longname": share.name, "exchDisp": "Prague"}
            for symbol, share in self.shares.items()
            if words in f"{symbol} {share.name}".lower()
        ]

    def _chart(self, symbol, share, reach):
        until = share.halted_at or self.now
        days = _trading_days(until, reach)
        start, end = _session(_trading_days(self.now, 1)[-1])
        hours = {"timezone": "CET", "gmtoffset": 3600, "start": start, "end": end}
        meta = {
            "symbol": symbol,
            "longName": share.name,
            "currency": share.currency,
            "exchangeName": "PRA",
            "fullExchangeName": "Prague",
            "instrumentType": "EQUITY",
            "exchangeTimezoneName": PRAGUE.key,
            "regularMarketTime": min(int(until.timestamp()), _session(days[-1])[1]),
            "currentTradingPeriod": {"pre": hours, "regular": hours, "post": hours},
            "priceHint": 2,
            "validRanges": list(_RANGES),
        }
        if share.price is None:
            return {"meta": meta, "indicators": {"quote": [{}], "adjclose": [{}]}}
        closes = [*(share.closes.get(day, share.earlier) for day in days[:-1]), share.price]
        bars = dict.fromkeys(("open", "high", "low", "close"), closes)
        splits = {
            _session(day)[0]: {"date": _session(day)[0], "numerator": ratio, "denominator": 1}
            for day, ratio in share.splits.items()
            if day in days
        }
        return {
            "meta": {**meta, "regularMarketPrice": share.price},
            "timestamp": [_session(day)[0] for day in days],
            "events": {"splits": splits} if splits else {},
            "indicators": {
                "quote": [{**bars, "volume": [100] * len(days)}],
                "adjclose": [{"adjclose": closes}],
            },
        }


def _trading_days(until, reach):
    """Return those that have begun, the last of them however far back it is."""
    days = (until.astimezone(PRAGUE).date() - timedelta(back) for back in range(reach + 4))
    begun = sorted(d for d in days if d.weekday() < 5 and _session(d)[0] <= until.timestamp())
    return [day for day in begun if (begun[-1] - day).days < reach]


def _session(day):
    return tuple(int(datetime.combine(day, t, PRAGUE).timestamp()) for t in (time(9), time(16, 20)))


def _error(status, code, description):
    error = {"code": code, "description": description}
    return Response({"chart": {"result": None, "error": error}}, status)
