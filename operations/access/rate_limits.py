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
    each: int
    together: int
    """Whoever has many addresses is stopped by this."""

    def take(self, session: Session, settings: Settings, address: str) -> LimitedAttempt | None:
        """Book a try, or return None if there is none left."""
        tries = select(LimitedAttempt).filter_by(what=self.what)
        for old in session.exec(tries.where(col(LimitedAttempt.created_at) < now() - self.period)):
            session.delete(old)
        salt = settings.password_hash.get_secret_value() if settings.password_hash else ""
        caller = key_of(salt, _network_of(address))
        counts = select(func.count(), func.count().filter(col(LimitedAttempt.caller) == caller))
        together, own = session.exec(counts.where(LimitedAttempt.what == self.what)).one()
        if own >= self.each or together >= self.together:
            return None
        session.add(attempt := LimitedAttempt(what=self.what, caller=caller))
        return attempt


def _network_of(address: str) -> str:
    """One household has a whole /64 of IPv6 addresses."""
    with suppress(ValueError):
        if isinstance(known := ipaddress.ip_address(address), ipaddress.IPv6Address):
            return str(known.ipv4_mapped or int(known) >> 64)
    return address
