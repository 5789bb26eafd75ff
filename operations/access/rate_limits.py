"""How often one address, and all together, may try something."""

import ipaddress
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import Session, col, func, select

from inkreel.assets import key_of
from inkreel.settings import Settings
from models.tables import LimitedAttempt
from models.tables.columns import now


@dataclass(frozen=True)
class RateLimit:
    what: str
    period: timedelta
    max_per_address: int
    max_in_all: int
    """The limit for all addresses together, which stops a caller who has many."""

    def take(self, session: Session, settings: Settings, address: str) -> LimitedAttempt | None:
        """Record an attempt, or return None if the limit is reached."""
        is_expired = col(LimitedAttempt.created_at) < now() - self.period
        for old in session.exec(select(LimitedAttempt).filter_by(what=self.what).where(is_expired)):
            session.delete(old)
        salt = settings.password_hash.get_secret_value() if settings.password_hash else ""
        caller = key_of(salt, _network_of(address))
        counts = select(func.count(), func.count().filter(col(LimitedAttempt.caller) == caller))
        together, own = session.exec(counts.where(LimitedAttempt.what == self.what)).one()
        if own >= self.max_per_address or together >= self.max_in_all:
            return None
        attempt = LimitedAttempt(what=self.what, caller=caller)
        session.add(attempt)
        return attempt


def _network_of(address: str) -> str:
    """Return an IPv4 address itself, and of IPv6 the /64, all of which one household has."""
    with suppress(ValueError):
        parsed = ipaddress.ip_address(address)
        if isinstance(parsed, ipaddress.IPv6Address):
            return str(parsed.ipv4_mapped or int(parsed) >> 64)
    return address
