"""Prices, alerts and the whole board in words, English or Czech."""

import math
from dataclasses import dataclass
from datetime import datetime, tzinfo

from inkreel.markets.alerts import AlertKind, AlertRule
from inkreel.markets.board import Board, BoardAlert, BoardRow, Outage
from inkreel.markets.quotes import Quote, QuoteStatus

_STATUSES = {
    QuoteStatus.LIVE: ("live", "obchoduje se"),
    QuoteStatus.CLOSED: ("market closed", "trh je zavřený"),
    QuoteStatus.STALE: ("stale", "zastaralý kurz"),
    QuoteStatus.UNANSWERED: ("no answer", "zdroj neodpovídá"),
    QuoteStatus.DELISTED: ("no longer quoted", "už se nekótuje"),
}
_LEVELS = {AlertKind.ABOVE: ("above", "nad"), AlertKind.BELOW: ("below", "pod")}
# Some exchanges quote in hundredths, under codes that are easily taken for the whole unit.
_HUNDREDTHS = {"GBp": "GBX", "ZAc": "ZAC"}
_CZECH_DIGITS = str.maketrans(",.", "\u00a0,")


@dataclass(frozen=True)
class MarketFormatter:
    zone: tzinfo | None
    czech: bool = False

    def amount(self, number: float, quote: Quote) -> str:
        places = 4 if quote.kind == "CURRENCY" else 2
        if 0 < abs(number) < 1:
            places = 3 - math.floor(math.log10(abs(number)))
        unit = "" if quote.kind == "INDEX" else _HUNDREDTHS.get(quote.currency, quote.currency)
        return f"{self._digits(f'{number:,.{places}f}')} {unit}".strip()

    def price(self, quote: Quote) -> str:
        return self.amount(quote.price, quote)

    def change(self, quote: Quote) -> str:
        return "" if quote.change is None else self._per_cent(f"{quote.change:+.2f}")

    def moment(self, when: datetime) -> str:
        local = when.astimezone(self.zone)
        day = f"{local.day}. {local.month}. {local.year}" if self.czech else f"{local:%Y-%m-%d}"
        return f"{day} {local:%H:%M}"

    def standing(self, standing: QuoteStatus) -> str:
        return self._either(*_STATUSES[standing])

    def rule(self, rule: AlertRule, quote: Quote) -> str:
        if rule.kind is not AlertKind.MOVE:
            return f"{self._either(*_LEVELS[rule.kind])} {self.amount(rule.threshold, quote)}"
        size = self._per_cent(f"{rule.threshold:g}")
        return f"pohyb o {size} za den" if self.czech else f"a move of {size} in a day"

    def alert(self, alert: BoardAlert, quote: Quote) -> str:
        text = self.rule(alert.rule, quote)
        if alert.is_armed:
            return text
        if alert.rule.kind is AlertKind.MOVE:
            return f"{text} ({self._either('told for this session', 'už ohlášeno')})"
        return f"{text} ({self._either('waits for the price to go back', 'čeká na návrat ceny')})"

    def line(self, line: BoardRow) -> str:
        quote = line.quote
        parts = [self.price(quote), self.change(quote), self.standing(line.standing)]
        text = f"{quote.symbol} ({quote.name}): {', '.join(filter(None, parts))}"
        text += f", {self._either('as of', 'kurz z')} {self.moment(quote.quoted_at)}."
        for alert in line.alerts:
            text += f" {self._either('Alert', 'Hlídka')} {alert.id}: {self.alert(alert, quote)}."
        return text

    def outage(self, outage: Outage) -> str:
        since = self.moment(outage.since)
        if self.czech:
            return f"Zdroj neodpovídá od {since}. Toto jsou poslední známé kurzy."
        pause = f" The next try is after {self.moment(outage.retry_at)}." if outage.retry_at else ""
        return f"No quotes since {since}, so no alert can fire. {outage.reason}{pause}"

    def board(self, board: Board) -> str:
        if not board.lines:
            return self._either("The watchlist is empty.", "Zatím nic nesleduji.")
        warning = [self.outage(board.outage)] if board.outage else []
        return "\n".join([*warning, *map(self.line, board.lines)])

    def _either(self, english: str, czech: str) -> str:
        return czech if self.czech else english

    def _per_cent(self, number: str) -> str:
        return self._digits(number) + self._either("%", "\u00a0%")

    def _digits(self, number: str) -> str:
        return number.translate(_CZECH_DIGITS) if self.czech else number
