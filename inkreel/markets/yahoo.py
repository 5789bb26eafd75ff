"""Quotes from Yahoo Finance, through yfinance, which is loaded only for a call."""

import logging
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from inkreel.errors import NotFound, ProviderError
from inkreel.markets.quotes import FetchedQuote, Quote
from inkreel.providers.clients.network import is_local_network, shorten_message

_TIMEOUT_SECONDS = 10
_PERIODS = {"1mo": timedelta(days=20), "1y": timedelta(days=350)}
_MAX_PERIOD = "5y"
_LOCK = threading.Lock()  # yfinance keeps one session for the whole process


class RateLimited(ProviderError):
    """The source has had too many requests."""


@dataclass(frozen=True)
class SymbolMatch:
    symbol: str
    name: str
    exchange: str


@dataclass(frozen=True)
class Yahoo:
    address: str | None = None
    """A server that answers in Yahoo's place."""

    def fetch(self, symbol: str, reach: timedelta | None = None) -> FetchedQuote:
        """Return the quote, with daily closes at least `reach` back; by default, five years."""
        fitting = (name for name, span in _PERIODS.items() if reach is not None and reach <= span)
        with self._client() as (yfinance, session):
            ticker = yfinance.Ticker(symbol, session=session)
            period = next(fitting, _MAX_PERIOD)
            try:
                bars = ticker.history(period=period, auto_adjust=False, timeout=_TIMEOUT_SECONDS)
            except yfinance.exceptions.YFPricesMissingError as error:
                if error.yahoo_reason and "no data found" not in error.yahoo_reason.lower():
                    reason = shorten_message(error.yahoo_reason)
                    raise ProviderError(f"Yahoo Finance refused: {reason}") from None
                if not error.yahoo_reason and "symbol" not in ticker.get_history_metadata():
                    raise  # not an answer about the symbol at all
                bars = None
            metadata = {} if bars is None else ticker.get_history_metadata()
            if bars is not None and metadata.get("regularMarketPrice") is not None:
                return _parse_quote(symbol, metadata, bars)
            raise NotFound(f"Yahoo Finance has no prices for {symbol}.")

    def search(self, words: str) -> list[SymbolMatch]:
        with self._client() as (yfinance, session):
            found = yfinance.Search(
                words, news_count=0, lists_count=0, session=session, timeout=_TIMEOUT_SECONDS
            )
            return [_symbol_match(hit) for hit in found.quotes]

    @contextmanager
    def _client(self) -> Iterator[tuple[Any, Any]]:
        import yfinance
        from yfinance.data import YfData

        # Otherwise a dead source looks like a symbol without prices.
        yfinance.config.debug.hide_exceptions = False
        logging.getLogger("yfinance").setLevel(logging.CRITICAL)
        with _LOCK:
            try:
                yield yfinance, _session(self.address)
            except (NotFound, ProviderError):
                raise
            except yfinance.exceptions.YFRateLimitError:
                raise RateLimited("Yahoo Finance says that it is asked too often.") from None
            except Exception as error:
                # yfinance raises errors of every kind, and their messages can quote its token.
                raise ProviderError(f"Yahoo Finance {_describe_error(error)}.") from None
            finally:
                # Its cache would repeat an error page for as long as the process lives.
                YfData.cache_get.cache_clear()


def _symbol_match(hit: dict[str, str]) -> SymbolMatch:
    name = hit.get("longname") or hit.get("shortname") or hit["symbol"]
    return SymbolMatch(hit["symbol"], name, hit.get("exchDisp") or hit.get("exchange") or "")


def _describe_error(error: Exception) -> str:
    from curl_cffi.requests import exceptions

    if isinstance(error, exceptions.Timeout):
        return f"gave no answer in {_TIMEOUT_SECONDS} seconds"
    if isinstance(error, OSError) and not isinstance(error, ValueError | exceptions.HTTPError):
        return "cannot be reached"
    return "is out of order, or has changed its answers. If this lasts, upgrade yfinance"


@cache
def _session(address: str | None) -> Any:
    """Return yfinance's own kind of session, with every request sent to `address` if given."""
    from curl_cffi import CurlOpt
    from curl_cffi.requests import Session

    class RedirectedSession(Session):
        def request(self, method: Any, url: str, *others: Any, **options: Any) -> Any:
            target = f"{address}{urlsplit(url).path}" if address else url
            return super().request(method, target, *others, **options)

    no_proxy = {CurlOpt.NOPROXY: "*"} if address and is_local_network(address) else {}
    return RedirectedSession(impersonate="chrome", curl_options=no_proxy)


def _parse_quote(symbol: str, metadata: Any, bars: Any) -> FetchedQuote:
    price = float(metadata["regularMarketPrice"])
    if not math.isfinite(price) or not price:
        raise ProviderError(f"Yahoo Finance gave {price:g} as the price of {symbol}.")
    # Closes come as 32-bit floats, in which 24.3 is 24.299999237.
    closes = {at.date(): float(f"{close:.7g}") for at, close in bars["Close"].dropna().items()}
    splits = {at.date(): float(ratio) for at, ratio in bars["Stock Splits"].items() if ratio > 0}
    day, hours = metadata["regularMarketTime"].date(), metadata["currentTradingPeriod"]["regular"]
    earlier = max((closed for closed in closes if closed < day), default=None)
    quote = Quote(
        symbol,
        name=metadata.get("longName") or metadata.get("shortName") or symbol,
        exchange=metadata.get("fullExchangeName") or metadata.get("exchangeName") or "",
        kind=metadata.get("instrumentType") or "",
        currency=metadata.get("currency") or "",
        zone=metadata["exchangeTimezoneName"],
        price=price,
        previous_close=closes[earlier] if earlier else None,
        quoted_at=_to_utc(metadata["regularMarketTime"]),
        opens_at=_to_utc(hours["start"]),
        closes_at=_to_utc(hours["end"]),
    )
    return FetchedQuote(quote, {**closes, day: price}, splits)


def _to_utc(stamp: Any) -> datetime:
    return datetime.fromtimestamp(stamp.timestamp(), UTC)
