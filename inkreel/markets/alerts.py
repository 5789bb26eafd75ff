"""When an alert fires, and when it may fire again."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum

from inkreel.errors import InvalidInput
from inkreel.markets.quotes import Quote

_REARM_SHARE = 0.005
"""How far back from its level a price must go, so that one that hovers there fires once."""
_PAST = "past"


class AlertKind(StrEnum):
    ABOVE = "above"
    BELOW = "below"
    MOVE = "move"


@dataclass(frozen=True)
class AlertRule:
    kind: AlertKind
    threshold: float
    """A price in the symbol's currency; for a move, per cent since the previous close."""

    def judge(self, quote: Quote, spent: list[str]) -> tuple[bool, list[str]]:
        """Return whether it fires, and the marks of what it has fired for: the next `spent`."""
        if self.kind is AlertKind.MOVE:
            today = [mark for mark in spent if mark.startswith(str(quote.day))]
            change = quote.change or 0
            mark = f"{quote.day} {'up' if change > 0 else 'down'}"
            fires = abs(change) >= self.threshold and mark not in today
            return fires, [*today, mark] if fires else today
        beyond = (quote.price - self.threshold) * (1 if self.kind is AlertKind.ABOVE else -1)
        if beyond >= 0:
            return not spent, [_PAST]
        return False, [] if -beyond >= _REARM_SHARE * self.threshold else spent


def parse_rule(kind: str, threshold: str) -> AlertRule:
    """Parse an alert. The threshold may be written 1200.5, 1 200,5 or 1,200.5."""
    if (word := kind.strip().lower()) not in list(AlertKind):
        raise InvalidInput(f"An alert is above, below or move; not {kind!r}.")
    digits = re.sub(r"\s", "", threshold)
    if digits.endswith("%") and word != AlertKind.MOVE:
        raise InvalidInput("A level is a price. For per cent, set an alert on a move.")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        whole, part = digits.split(",")
        raise InvalidInput(f"Is {digits} {whole}{part} or {whole}.{part}? Write one of those.")
    if re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+)?", digits) and not digits.startswith("0"):
        digits = digits.replace(",", "")
    try:
        number = float(digits.removesuffix("%").replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise InvalidInput(f"{threshold!r} is not a number above zero.")
    return AlertRule(AlertKind(word), number)
